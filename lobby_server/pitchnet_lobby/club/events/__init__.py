"""Club nights and leagues. The club only makes fixtures and counts their records."""
