"""The tutorial that `pitchnet learn` shows.

`script` holds its hands and its words, and `tutor` turns them into pages for a front end to show.
"""
