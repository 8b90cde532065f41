"""A party: the people who are together for an evening. Nothing here does I/O.

It knows who is there, who hosts, what they say, and which game each of them should be at. The
games themselves are ordinary tables (`pitchnet.table`).
"""
