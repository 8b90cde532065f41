"""The pitchnet lobby: the server through which clients find each other and exchange messages.

It is run by the `pitchnet-lobby` command (`cli.py`), or inside a host's client (`server.py`).
`lobby.py` admits each connection to the hall (`hall.py`) or to a room (`rooms.py`). All that a club
adds is in `club/`.
"""
