"""A client's part in a club's event: following it, and sitting at the tables that it calls.

Nothing here draws anything. The event's menus and a house bot both build on it.
"""
