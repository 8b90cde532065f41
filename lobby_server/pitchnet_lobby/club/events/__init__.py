"""A club's events: its nights, leagues and knockouts.

The club draws fixtures, calls the players to ordinary tables, and counts the records that come
back. Start with `model`, which defines an event. `rounds` and `seating` move an event on,
`organiser` performs an organiser's acts, and `hall` connects all of this to the lobby's clients.
"""
