"""What a player at a table may do and is told, for both front ends.

`commands.py` has the one table of commands, and `facts.py` the one account of the table's state.
A front end reads keys, runs commands on a `Controls`, and draws the frozen `Status` that it gives.
"""
