"""A regular table, which is a party that is stored: its members, and catching up on its games."""
