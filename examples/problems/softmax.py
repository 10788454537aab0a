"""Each row of y is the softmax of that row of x."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

size = (1024, 1024)
checks = [(1, 1), (2, 7), (33, 17), (70, 1031)]
rtol = 1e-4
atol = 1e-30


def inputs(rows: int, cols: int) -> dict[str, tuple[Any, ...]]:
    return {"x": ("f32", rows, cols)}


def outputs(rows: int, cols: int) -> dict[str, tuple[Any, ...]]:
    return {"y": ("f32", rows, cols)}


def generate(random: np.random.Generator, x: NDArray[Any]) -> None:
    """The exponential of such numbers overflows, unless a row's largest is taken off first."""
    x[...] = random.normal(100, 4, x.shape)


def reference(x: NDArray[Any]) -> NDArray[Any]:
    y: NDArray[Any] = np.exp(x - x.max(axis=1, keepdims=True))
    y /= y.sum(axis=1, keepdims=True)
    return y
