"""The tutorial: its script, and the tutor that walks a learner through it."""
