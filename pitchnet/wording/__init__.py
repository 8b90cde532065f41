"""Text for people to read: safe names, the game in sentences, standings, and error reports."""
