"""Assertions on arrays, and a decorator that repeats a test over tables."""

import functools
import itertools

import numpy as np

EXACT = 1e-9  # On a linear field.
ROUND_OFF = 1e-11  # Between two orders of the same arithmetic in double.
SINGLE = 1e-6


def for_each(*tables):
    """Runs the test as a subtest for each combination of one entry a table."""

    def decorate(test):
        @functools.wraps(test)
        def repeated(self):
            combinations = list(itertools.product(*tables))
            self.assertTrue(combinations, "a table is empty")
            for entries in combinations:
                label = ", ".join(getattr(entry, "__name__", str(entry)) for entry in entries)
                with self.subTest(on=label):
                    test(self, *entries)

        return repeated

    return decorate


def _errors(actual, expected, scale):
    actual, expected = np.array(actual, float, ndmin=1), np.asarray(expected, float)
    if actual.size == 0 or actual.shape != np.broadcast_shapes(actual.shape, expected.shape):
        raise AssertionError(f"got shape {actual.shape}, expected {expected.shape}")
    errors = np.abs(actual - expected).reshape(len(actual), -1).max(axis=1)
    return errors / (np.abs(expected).max() if scale is None else scale)


def assert_close(actual, expected, tolerance, scale=None):
    """Every entry is within tolerance times the scale, by default the largest expected entry. NaN fails."""
    errors = _errors(actual, expected, scale)
    wrong = np.flatnonzero(~(errors <= tolerance))
    if len(wrong):
        worst = wrong[np.argmax(errors[wrong])]
        raise AssertionError(
            f"{len(wrong)} of {len(errors)} tuples are off by more than {tolerance:g}; "
            f"tuple {worst} by {errors[worst]:.3g}"
        )


def assert_differs(actual, other, at_least=1e-3):
    """Shows that a test's two cases can be told apart."""
    difference = _errors(actual, other, None).max()
    if not difference >= at_least:
        raise AssertionError(f"expected a difference of {at_least:g} or more, got {difference:.3g}")


def assert_identical(actual, expected):
    assert_close(actual, expected, 0)
    if actual.tobytes() != expected.tobytes():
        raise AssertionError("the values are equal but their bits are not")


def relative_l2(actual, expected, weights=1.0):
    def norm(x):
        return np.sqrt((np.ravel(weights) * (np.asarray(x, float) ** 2).sum(axis=1)).sum())

    return norm(actual - expected) / norm(expected)
