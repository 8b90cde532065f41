"""Trains the bots' networks by self-play. See docs/bots.md."""

import os

# One thread is the fastest for matrices this small, and makes a seeded run repeat itself.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
