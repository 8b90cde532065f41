"""The menus. Each is written once, against `Dialogs`, and shown on a full screen or as lines."""
