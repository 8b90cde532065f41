"""Past games: their records, what those prove, stepping through them, and statistics."""
