"""Text for people to read: safe names, the game in words, and how a command ends."""
