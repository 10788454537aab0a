"""Calls libpodium on NumPy arrays through ctypes, and compares its answers with NumPy's own.

python3 with_numpy.py [PATH/libpodium.so]
"""

import ctypes
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

TYPES = {"float32": 0, "float64": 1, "complex64": 2, "complex128": 3}
ROW_MAJOR = 101
NO_TRANS = 111


class PodiumError(RuntimeError):
    """A call failed. `status` is one of the codes in podium.h."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def as_matrices(*arrays: Array) -> list[Array]:
    """The arrays in row-major order and in one of Podium's types, copied only if need be."""
    dtype = np.result_type(np.float32, *(array.dtype for array in arrays))
    if dtype.name not in TYPES or any(array.ndim != 2 for array in arrays):
        raise ValueError(f"expected two-dimensional arrays of {', '.join(TYPES)}")
    return [np.ascontiguousarray(array, dtype) for array in arrays]


class Podium:
    """The library, with its functions declared."""

    def __init__(self, path: str = "libpodium.so.0") -> None:
        self._library = library = ctypes.CDLL(path)
        code, size, pointer = ctypes.c_int, ctypes.c_int64, ctypes.c_void_p
        matrix = (pointer, size)  # The elements and the leading dimension.
        library.podium_gemm.argtypes = (
            *(code, code, code, code, size, size, size),
            *(pointer, *matrix, *matrix, pointer, *matrix, pointer),
        )
        library.podium_solve.argtypes = (code, code, size, size, *matrix, *matrix, pointer)
        library.podium_svd.argtypes = (code, code, size, size, *matrix, pointer, *matrix, *matrix, pointer)
        library.podium_last_error.restype = ctypes.c_char_p
        library.podium_describe_backend.restype = ctypes.c_char_p

    def _call(self, name: str, like: Array, *arguments: object) -> None:
        status = getattr(self._library, name)(TYPES[like.dtype.name], ROW_MAJOR, *arguments, None)
        if status != 0:
            raise PodiumError(status, self._library.podium_last_error().decode())

    def backend(self) -> str:
        return str(self._library.podium_describe_backend().decode())

    def matmul(self, a: Array, b: Array) -> Array:
        a, b = as_matrices(a, b)
        (m, k), n = a.shape, b.shape[1]
        if b.shape[0] != k:
            raise ValueError(f"cannot multiply {a.shape} by {b.shape}")
        c = np.empty((m, n), a.dtype)
        factors = (a.ctypes.data, k, b.ctypes.data, n)
        self._call("podium_gemm", a, NO_TRANS, NO_TRANS, m, n, k, None, *factors, None, c.ctypes.data, n)
        return c

    def solve(self, a: Array, b: Array) -> Array:
        a, b = as_matrices(a, b)
        n, sides = b.shape
        if a.shape != (n, n):
            raise ValueError(f"cannot solve with {a.shape} and {b.shape}")
        x = b.copy()
        self._call("podium_solve", a, n, sides, a.ctypes.data, n, x.ctypes.data, sides)
        return x

    def svd(self, a: Array) -> tuple[Array, Array, Array]:
        (a,) = as_matrices(a)
        m, n = a.shape
        u, s, vh = np.eye(m, dtype=a.dtype), np.empty(min(m, n), a.real.dtype), np.eye(n, dtype=a.dtype)
        results = (s.ctypes.data, u.ctypes.data, m, vh.ctypes.data, n)
        self._call("podium_svd", a, m, n, a.ctypes.data, n, *results)
        return u, s, vh


def main() -> int:
    podium = Podium(*sys.argv[1:2])
    print("Podium runs on", podium.backend())
    random = np.random.default_rng(1)
    status = 0
    for name in TYPES:
        parts = random.standard_normal((2, 60, 100))
        both = (parts[0] + 1j * parts[1] if "complex" in name else parts[0]).astype(name)
        a, b = both[:, :60] + 20 * np.eye(60, dtype=name), both[:, 60:]
        u, s, vh = podium.svd(b)
        comparisons = {
            "matmul": (podium.matmul(a, b), a @ b),
            "solve": (podium.solve(a, b), np.linalg.solve(a, b)),
            "svd": (u[:, :40] * s @ vh, b),
        }
        for operation, (ours, expected) in comparisons.items():
            error = np.linalg.norm(ours - expected) / np.linalg.norm(expected)
            agrees = error <= 100 * np.finfo(name).eps
            print(f"{operation:6} {name:10} {'agrees' if agrees else 'DIFFERS'}: relative error {error:.1e}")
            status |= not agrees
    return status


if __name__ == "__main__":
    sys.exit(main())
