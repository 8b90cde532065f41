"""What the whole client stands on: the standard streams, the event loop and the log."""
