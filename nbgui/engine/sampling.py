"""A repeatable sample, for work that need not see every row."""

import numpy as np


def sample_rows(rows: int, most: int) -> np.ndarray:
    """All the rows, or a fixed random choice of ``most``."""
    return np.arange(rows) if rows <= most else np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
