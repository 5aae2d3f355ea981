"""A solution that is 1 in the middle of the unit cube and 0 on its sides. Seven points get it exactly."""

from typing import Any


def bubble(x: Any, y: Any, z: Any) -> Any:
    return 64 * x * (1 - x) * y * (1 - y) * z * (1 - z)


def bubble_laplacian(x: Any, y: Any, z: Any) -> Any:
    a, b, c = x * (1 - x), y * (1 - y), z * (1 - z)
    return -128 * (a * b + (a + b) * c)
