"""Typed msgpack messages, and the one decoder that reads them."""
