"""The commands of `pitchnet-lobby` with which a volunteer looks after a club."""
