"""libpodium's operations, with the conventions of NumPy and SciPy."""

import ctypes
import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]

# The codes of podium.h.
TYPES = {np.dtype(name): code for code, name in enumerate(["float32", "float64", "complex64", "complex128"])}
NARROW_TYPES = {"float16": 5, "bfloat16": 6}
ROW_MAJOR = 101
NO_TRANS, TRANS = 111, 112
SINGULAR = 2
ERRORS: dict[int, type[Exception]] = {
    1: ValueError,
    2: LinAlgError,
    3: LinAlgError,
    4: LinAlgError,
    7: MemoryError,
}

DLPACK_HOST_DEVICES = (1, 3)  # Plain and pinned memory.
LARGEST_LD = 2**31 - 1


@functools.cache
def library() -> ctypes.CDLL:
    """It is loaded at its first use, since that starts OpenBLAS's threads."""
    loaded = ctypes.CDLL(str(Path(__file__).with_name("libpodium.so")))
    code, size, pointer = ctypes.c_int, ctypes.c_int64, ctypes.c_void_p
    matrix = (pointer, size)
    factors = (pointer, *matrix, *matrix, pointer)
    loaded.podium_gemm.argtypes = (code, code, code, code, size, size, size, *factors, *matrix, pointer)
    loaded.podium_solve.argtypes = (code, code, size, size, *matrix, *matrix, pointer)
    loaded.podium_lu.argtypes = (code, code, size, *matrix, pointer, pointer)
    loaded.podium_svd.argtypes = (code, code, size, size, *matrix, pointer, *matrix, *matrix, pointer)
    loaded.podium_last_error.restype = loaded.podium_describe_backend.restype = ctypes.c_char_p
    return loaded


def failure(status: int) -> Exception:
    return ERRORS.get(status, RuntimeError)(library().podium_last_error().decode())


def address(x: Array) -> ctypes.c_void_p:
    """It reads the field that NumPy's PyArray_DATA does, in a fifth of the time of `x.ctypes.data`."""
    return ctypes.c_void_p.from_address(id(x) + object.__basicsize__)


def on_host(x: Any) -> Array:  # noqa: ANN401
    if type(x) is np.ndarray:
        return x
    device = x.__dlpack_device__()[0] if hasattr(x, "__dlpack_device__") else DLPACK_HOST_DEVICES[0]
    if device not in DLPACK_HOST_DEVICES or hasattr(x, "__cuda_array_interface__"):
        raise TypeError(
            f"this {type(x).__name__} lies on a card, and podium takes only arrays in host memory"
        )
    return np.asarray(x)


def of_one_type(*given: ArrayLike, narrow: bool = False) -> tuple[int, list[Array]]:
    """The code of the type to compute in, and the arrays in that type."""
    arrays = [on_host(x) for x in given]
    dtype = arrays[0].dtype
    if dtype == arrays[-1].dtype and dtype in TYPES:
        return TYPES[dtype], arrays
    dtype = np.result_type(*arrays) if all(x.dtype.kind not in "OSUMm" for x in arrays) else np.dtype(object)
    if dtype.kind in "biu":
        dtype = np.dtype(np.float64)
    code = TYPES.get(dtype, NARROW_TYPES.get(dtype.name) if narrow else None)
    if code is None:
        known = [*map(str, TYPES), *(NARROW_TYPES if narrow else ())]
        raise TypeError(
            f"cannot compute with {' and '.join(str(x.dtype) for x in arrays)}; use {', '.join(known)}"
        )
    return code, [x.astype(dtype, copy=False) for x in arrays]


def by_rows(x: Array) -> tuple[Array, int]:
    """The matrix and its leading dimension. It is copied only if its strides are beyond that."""
    if not x.flags.c_contiguous:
        ld, rest = divmod(x.strides[0], x.itemsize)
        if x.strides[1] == x.itemsize and rest == 0 and x.shape[1] <= ld <= LARGEST_LD:
            return x, ld
        x = x.copy()
    return x, x.shape[1]


def as_factor(x: Array) -> tuple[int, Array, int]:
    rows, columns = x.strides
    return (TRANS, *by_rows(x.T)) if abs(rows) < abs(columns) else (NO_TRANS, *by_rows(x))


def require_matrices(a: Array, square: bool) -> None:
    if a.ndim < 2 or (square and a.shape[-2] != a.shape[-1]):
        raise LinAlgError(f"expected a {'square ' if square else ''}matrix or a stack of them, not {a.shape}")


def for_each_matrix(function: Callable[..., None], code: int, *stacks: Array) -> None:
    """The last stack is a result, to whose leading dimensions the others are broadcast."""
    if stacks[-1].ndim == 2:
        return function(code, *stacks)
    batch = stacks[-1].shape[:-2]
    whole = [x if x.shape[:-2] == batch else np.broadcast_to(x, batch + x.shape[-2:]) for x in stacks]
    for index in np.ndindex(batch):
        function(code, *(x[index] for x in whole))


def batch_of(a: Array, b: Array) -> tuple[int, ...]:
    return () if a.ndim == b.ndim == 2 else np.broadcast_shapes(a.shape[:-2], b.shape[:-2])


def multiply_into(code: int, a: Array, b: Array, c: Array) -> None:
    (m, n), k = c.shape, a.shape[1]
    op_a, a, lda = as_factor(a)
    op_b, b, ldb = as_factor(b)
    if status := library().podium_gemm(
        code,
        ROW_MAJOR,
        op_a,
        op_b,
        m,
        n,
        k,
        None,
        address(a),
        lda,
        address(b),
        ldb,
        None,
        address(c),
        n,
        None,
    ):
        raise failure(status)


def solve_in_place(code: int, a: Array, x: Array) -> None:
    n, sides = x.shape
    a, lda = by_rows(a)
    if status := library().podium_solve(code, ROW_MAJOR, n, sides, address(a), lda, address(x), sides, None):
        raise failure(status)


def factorise_in_place(code: int, p: Array, lower: Array, a: Array) -> None:
    n = len(a)
    pivots = np.empty(n, np.int32)
    status = library().podium_lu(code, ROW_MAJOR, n, address(a), n, address(pivots), None)
    if status not in (0, SINGULAR):
        raise failure(status)
    rows = list(range(n))
    for i, pivot in enumerate(pivots.tolist()):
        rows[i], rows[pivot] = rows[pivot], rows[i]
    for i, row in enumerate(rows):
        p[row, i] = lower[i, i] = 1
        lower[i, :i] = a[i, :i]
        a[i, :i] = 0


def decompose_into(code: int, a: Array, u: Array, s: Array, vh: Array) -> None:
    m, n = a.shape
    a, lda = by_rows(a)
    if a.size == 0:
        u[...], vh[...] = np.eye(m), np.eye(n)
    elif status := library().podium_svd(
        code, ROW_MAJOR, m, n, address(a), lda, address(s), address(u), m, address(vh), n, None
    ):
        raise failure(status)


def matmul(a: ArrayLike, b: ArrayLike) -> Array:
    """The product, as numpy.matmul gives it, except that integers become float64."""
    code, (a, b) = of_one_type(a, b, narrow=True)
    left = a[np.newaxis] if a.ndim == 1 else a
    right = b[:, np.newaxis] if b.ndim == 1 else b
    if a.ndim == 0 or b.ndim == 0 or left.shape[-1] != right.shape[-2]:
        raise ValueError(f"cannot multiply {a.shape} by {b.shape}")
    c = np.empty((*batch_of(left, right), left.shape[-2], right.shape[-1]), a.dtype)
    for_each_matrix(multiply_into, code, left, right, c)
    if left is a and right is b:
        return c
    return c.squeeze(tuple(axis for axis, x in ((-2, a), (-1, b)) if x.ndim == 1))[()]


def solve(a: ArrayLike, b: ArrayLike) -> Array:
    """The x for which a @ x is b, as numpy.linalg.solve gives it. Raises LinAlgError if a is singular."""
    code, (a, b) = of_one_type(a, b)
    require_matrices(a, square=True)
    sides = b[:, np.newaxis] if b.ndim == 1 else b
    if b.ndim == 0 or sides.shape[-2] != a.shape[-1]:
        raise ValueError(f"cannot solve with {a.shape} and {b.shape}")
    x = np.empty(batch_of(a, sides) + sides.shape[-2:], a.dtype)
    x[...] = sides
    for_each_matrix(solve_in_place, code, a, x)
    return x if sides is b else x[..., 0]


def lu(a: ArrayLike) -> tuple[Array, Array, Array]:
    """The p, l and u for which p @ l @ u is a, as scipy.linalg.lu gives them. The matrix must be square."""
    code, (a,) = of_one_type(a)
    require_matrices(a, square=True)
    p, lower, upper = np.zeros(a.shape, a.real.dtype), np.zeros(a.shape, a.dtype), a.copy()
    for_each_matrix(factorise_in_place, code, p, lower, upper)
    return p, lower, upper


def svd(a: ArrayLike, full_matrices: bool = True) -> tuple[Array, Array, Array]:
    """The u, s and vh for which u * s @ vh is a, as numpy.linalg.svd gives them."""
    code, (a,) = of_one_type(a)
    require_matrices(a, square=False)
    batch, (m, n) = a.shape[:-2], a.shape[-2:]
    # The library makes whole factors, and those of a long matrix would not fit in memory.
    if not full_matrices and n > 2 * m:
        v, s, uh = svd(a.swapaxes(-1, -2), full_matrices=False)
        return uh.swapaxes(-1, -2), s, v.swapaxes(-1, -2)
    if not full_matrices and m > 2 * n:
        q, r = np.linalg.qr(a)
        u, s, vh = svd(r)
        return matmul(q, u), s, vh
    k = min(m, n)
    u, s, vh = (
        np.empty((*batch, m, m), a.dtype),
        np.empty((*batch, k), a.real.dtype),
        np.empty((*batch, n, n), a.dtype),
    )
    for_each_matrix(decompose_into, code, a, u, s[..., np.newaxis], vh)
    return (u, s, vh) if full_matrices else (u[..., :k], s, vh[..., :k, :])


def backend() -> str:
    """Where the operations run: on which card, or why on OpenBLAS."""
    return str(library().podium_describe_backend().decode())
