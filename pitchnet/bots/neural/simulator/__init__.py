"""The rules of Pitch in numpy, for playing thousands of hands at once."""
