"""One client's part in a table: the waiting room, signing its own entries, and syncing the log."""
