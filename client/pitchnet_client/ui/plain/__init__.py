"""The program as lines that only ever append: for screen readers, pipes and simple terminals."""
