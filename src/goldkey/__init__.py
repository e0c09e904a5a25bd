"""Evaluate cluster labels and ranked lists against a gold standard.

Each command is a function; ask for `help(goldkey.evaluate_labels)` and so on.

    evaluate_clusters   Which model is best? Do the names fit? Which clusters need attention?
    evaluate_labels     Did my model find the topics that I expected?
    compare_labels      Which of several sets of labels finds them best?
    describe_clusters   What should I call these clusters?
    evaluate_ranking    Which ranking is better?
    draw_sample         Which items should I mark, if I have no gold?
    find_collocations   What are this corpus's collocations or terms?
    text_overlap        What do these two texts share?
"""

from lazy_loader import attach_stub

from goldkey.version import __version__ as __version__

# The public names are listed in __init__.pyi. Each is imported on first use, since importing
# NumPy, SciPy and Polars takes longer than a small evaluation.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
