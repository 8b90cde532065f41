"""Following a club's event, and sitting where it calls the player."""
