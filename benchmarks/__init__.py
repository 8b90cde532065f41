"""Measurements, each beside its baseline from the same run: `python -m benchmarks`."""

import os

# No measurement may fall back on the public transit relay.
os.environ["PITCHNET_TRANSIT"] = "tcp://127.0.0.1:14001"
# As in the client: extra threads only slow the bots' small matrices.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
