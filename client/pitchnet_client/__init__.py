"""The program that a player of pitchnet runs.

It is used through the `pitchnet` command, which starts in `__main__`, and has no Python API.
"""
