"""Support for the whole client: standard streams, signals, tasks, processes and logging."""
