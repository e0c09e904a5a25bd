"""python dev.py bench [NAME...] prints Markdown tables, with every peer timed in the same run."""

import sys
from importlib import import_module

NAMES = (
    "calibration",
    "quality",
    "labels",
    "embeddings",
    "cluster_verdicts",
    "clusters",
    "ranking",
    "samples",
    "collocations",
    "linguistics",
    "languages",
    "reports",
    "small_runs",
    "scale",
    "sizes",
)

if unknown := set(sys.argv[1:]).difference(NAMES):
    sys.exit(f"no benchmark {', '.join(unknown)}; choose from {', '.join(NAMES)}")
for name in sys.argv[1:] or NAMES:
    import_module(f"benchmarks.{name}").main()
