"""The flags that several commands have in common, and what they are read into."""
