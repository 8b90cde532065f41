"""All that a club adds to a lobby: members, a ladder, events, a web page and their database.

`service.py` plugs these into a running lobby, and `cli/` has the commands that manage them.
"""
