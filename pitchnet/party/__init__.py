"""A party: the people who are together for an evening. Nothing here does I/O.

A party knows who is there, who hosts, what they say, and which game each of them should be at. The
games themselves are ordinary tables (`pitchnet.table`). docs/party-protocol.md has the protocol.

party        `Party`: one client's whole part. Start here
messages     what the people tell each other, including the host's `Roll`
mailbox      encrypts and decrypts those messages, and gathers the output
company      who is in reach, and which of them belong
succession   who hosts, and when another takes over
roll         adding a person to the roll, and removing one
agenda       which game to be at, and which game the host calls next
lineup       who sits where in the next game
chat         the chat, and its delivery
names        what each person is called on a screen
"""
