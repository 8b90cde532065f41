"""The flags that several commands share.

An `add_...` function adds a group of flags to a parser. The other functions turn the parsed flags
into what the client works with, such as `Settings`, `Rules` or `Options`.
"""
