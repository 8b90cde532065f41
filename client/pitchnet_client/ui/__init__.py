"""The client's user interface.

`screen/` (the full screen) and `plain/` (lines of text) are the two front ends. Both are built on
`controls/`, which defines what a player may do and is told. `menus/` can be shown by either.
"""
