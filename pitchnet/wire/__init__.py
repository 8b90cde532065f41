"""The messages between a client and a lobby, their msgpack encoding, and invites."""
