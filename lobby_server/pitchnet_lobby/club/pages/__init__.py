"""The club's web pages. They have no script, and every word from outside is escaped."""
