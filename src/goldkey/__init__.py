"""Evaluate cluster labels and ranked lists against a gold standard."""

from lazy_loader import attach_stub

from goldkey.version import __version__ as __version__

# The public names are listed in __init__.pyi. Each is imported on first use, since importing
# NumPy, SciPy and Polars takes longer than a small evaluation.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
