"""The pitchnet lobby: a hall, and rooms that relay. Its interface is `pitchnet-lobby`."""
