"""Plain mode: the front end that only prints lines, for screen readers, pipes and simple terminals.

`game.py` runs a table, `dialogs.py` the menus, and `lines.py` does the reading and printing.
"""
