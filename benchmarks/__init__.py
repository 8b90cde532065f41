"""pitchnet's benchmarks. Run them with `python -m benchmarks`; docs/performance.md has results.

A benchmark is a module with a function `measure(quick)` that returns or yields `Figure`s. With
`quick` it uses small sizes, which show that it works but give rough figures.
"""

import os

# No measurement may fall back on the public transit relay.
os.environ["PITCHNET_TRANSIT"] = "tcp://127.0.0.1:14001"
# As in the client: extra threads only slow the bots' small matrices.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
