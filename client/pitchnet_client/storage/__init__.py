"""The files that a client keeps, each with a version, and those that a user names."""
