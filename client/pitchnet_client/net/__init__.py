"""The client's networking: lobby connections, direct links, transit relays and LAN discovery."""
