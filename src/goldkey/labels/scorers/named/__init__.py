"""The scorers that users choose by name: one module each, named as the scorer is.

To add one, add a module with a function `make(parts: ScorerParts) -> Scorer`.
"""

import pkgutil

NAMES = tuple(module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__))
