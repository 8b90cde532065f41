"""Regular tables, at which the same people meet again with no invite and keep a tally.

Each member stores a copy of the table's charter, which lists its members and its terms.
`founding` creates a table and `members` edits its players. While the members are together in a
party, `meeting` keeps their charters the same and `catch_up` exchanges the records of their games.
"""
