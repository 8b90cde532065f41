"""What a player at a table may do and is told, shared by the full screen and plain mode.

A front end reads the player's input, runs commands on a `Controls`, and draws the frozen `Status`
that it gets from there. Which key runs which command is the front end's business.

`commands.py` lists every command, and `facts.py` everything that is worth telling the player.
"""
