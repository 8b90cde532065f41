"""The pitchnet client. Its interface is the `pitchnet` command."""
