"""Whole evenings: real parties and tables, under a model of the client that joins them."""
