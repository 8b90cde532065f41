"""The full-screen program. Importing this package alone does not load prompt_toolkit."""
