"""The version number of this release of pitchnet."""

__version__ = "0.2.0"
