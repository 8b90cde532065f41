"""Seeded fuzzing of everything that reads a peer's bytes. `python -m tests.fuzz` runs it long."""
