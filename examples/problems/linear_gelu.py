"""y = gelu(x·w + bias) in bf16, with sums in f32 and GELU's tanh form."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

size = (1024, 1024, 1024)
checks = [(1, 1, 1), (3, 5, 2), (17, 33, 9), (130, 67, 259)]
rtol = 2**-7  # One step between neighbours in bf16.
atol = 1e-3


def inputs(m: int, n: int, k: int) -> dict[str, tuple[Any, ...]]:
    return {"x": ("bf16", m, k), "w": ("bf16", k, n), "bias": ("bf16", n)}


def outputs(m: int, n: int, k: int) -> dict[str, tuple[Any, ...]]:
    return {"y": ("bf16", m, n)}


def flops(m: int, n: int, k: int) -> int:
    return 2 * m * n * k


def reference(x: NDArray[Any], w: NDArray[Any], bias: NDArray[Any]) -> NDArray[Any]:
    z = x.astype(np.float32) @ w.astype(np.float32) + bias.astype(np.float32)
    return np.asarray(0.5 * z * (1 + np.tanh(0.7978845608 * (z + 0.044715 * z * z * z))), x.dtype)
