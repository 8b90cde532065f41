"""Reaches a table through a magic-wormhole transit relay, so that nobody needs an open port.

From the bottom up: `streams` connects to a relay, `relay` asks it for a partner, `tunnel` encrypts
the pairing, `gateway` waits for tunnels as a host or seeks one as a guest, and `room` carries a
lobby's room through a tunnel. docs/transit-protocol.md describes what is sent.
"""
