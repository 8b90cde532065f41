"""The subcommands of `pitchnet-lobby` with which a volunteer looks after a club.

They work directly on the database, whether or not the lobby is running.
"""
