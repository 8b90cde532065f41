"""Forgiving readers for what people type and save: text files, names, numbers and options."""
