"""The club's web site, which a lobby with a database serves at its own address.

`site.py` decides who may see a page. `pages.py` chooses a template for each path. The other modules
gather what those templates show.
"""
