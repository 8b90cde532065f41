"""What the seat on turn knows, encoded as a network's input."""
