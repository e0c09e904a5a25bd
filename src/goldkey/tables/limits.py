"""Limits on inputs. Each lies far above real use, and is listed in docs/formats.md."""

from goldkey.errors import InputError

ROW_CHARACTERS = 2**26
EXPANDED_BYTES, EXPANSION = 2**26, 100
SPARSE_CELLS, SPARSITY = 5_000_000, 100


def check_expansion(name: str, compressed: int, expanded: int) -> None:
    """For a file that is to be held whole. Real text shrinks 3 to 20 times."""
    if expanded > max(EXPANDED_BYTES, EXPANSION * compressed):
        raise InputError(
            f"{name} expands to over {EXPANDED_BYTES >> 20} MiB and {EXPANSION} times its size; "
            "if it is what you meant, give its content uncompressed"
        )


def check_sparsity(
    name: str, rows: int, columns: int, filled: int, remedy: str = "remove the unused columns"
) -> None:
    if rows * columns > max(SPARSE_CELLS, SPARSITY * filled):
        raise InputError(
            f"{name} spans {rows:,} rows and {columns:,} columns, "
            f"but fills under 1 cell in {SPARSITY}; {remedy}"
        )
