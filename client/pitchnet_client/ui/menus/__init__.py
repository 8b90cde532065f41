"""The menus, which begin at `main`.

Each is written once against the `Dialogs` interface, so that it can be shown on the full screen or
as plain lines. A menu that is shown with `Dialogs.browse` runs the function of each item that the
player picks, and closes when one of those functions returns a true value.
"""
