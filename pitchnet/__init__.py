"""The card game Pitch: rules, engine, fair deal and table logic, with no I/O."""
