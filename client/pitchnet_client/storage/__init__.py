"""The client's files: those that it keeps in its home folder, and those that a user names.

Each stored format carries a version, so that later releases can read it.
"""
