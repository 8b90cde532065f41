"""The full-screen front end. Importing this package alone does not load prompt_toolkit.

`shell.py` runs a stack of screens, each of which draws on a `Canvas` and handles keys. The menus
are in `menu.py`, the waiting room and the game in `table/`, and the drawing of a hand in `felt.py`.
"""
