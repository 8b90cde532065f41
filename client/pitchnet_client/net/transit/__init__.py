"""Tables reached through a magic-wormhole transit relay. See docs/transit-protocol.md."""
