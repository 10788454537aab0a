"""libpodium's operations, with the conventions of NumPy and SciPy."""

import functools
from collections.abc import Callable
from typing import Literal, overload

import numpy as np
from numpy.linalg import LinAlgError

from podium._arrays import NUMPY, Array, NumPy, kind_of
from podium._library import (
    FULL_VECTORS,
    LARGEST_LD,
    LAST_TYPE,
    LAST_WIDE_TYPE,
    NO_TRANS,
    NO_VECTORS,
    ROW_MAJOR,
    SINGULAR,
    THIN_VECTORS,
    TRANS,
    TYPES,
    failure,
    library,
    sizes,
)

Factors = tuple[Array, Array, Array]


def of_one_type(a: Array, b: Array, last: int = LAST_WIDE_TYPE) -> tuple[NumPy, int, Array, Array]:
    """Their kind, the code of the type to compute in, which is at most `last`, and both in that type."""
    kind = kind_of(a, b)
    a, b = kind.admit(a, b)
    dtype = a.dtype
    code = kind.codes.get(dtype, last + 1)
    if code <= last and dtype == b.dtype:
        return kind, code, a, b
    dtype = kind.common_type(a, b)
    code = TYPES.get(str(dtype).removeprefix("torch."), last + 1)
    if code > last:
        given = " and ".join(dict.fromkeys([str(a.dtype), str(b.dtype)]))
        raise TypeError(f"cannot compute with {given}; use {', '.join(t for t in TYPES if TYPES[t] <= last)}")
    kind.codes[dtype] = code
    first = kind.convert(a, dtype)
    return kind, code, first, first if b is a else kind.convert(b, dtype)


def as_factor(kind: NumPy, x: Array, rows: int, columns: int, may_transpose: bool) -> tuple[int, Array, int]:
    """The op, the matrix and its leading dimension. It is copied if its strides are beyond those."""
    down, across = kind.steps(x)
    if across == 1 or columns <= 1:
        if rows <= 1:
            return NO_TRANS, x, columns
        if columns <= down <= LARGEST_LD:
            return NO_TRANS, x, down
    if may_transpose and (down == 1 or rows <= 1) and rows <= across <= LARGEST_LD:
        return TRANS, x, across
    return NO_TRANS, kind.copy(x), columns


def require_matrices(a: Array, square: bool) -> None:
    shape = a.shape
    if len(shape) < 2 or (square and shape[-2] != shape[-1]):
        raise LinAlgError(f"expected a {'square ' * square}matrix or a stack of them, not {tuple(shape)}")


def as_members(kind: NumPy, x: Array, may_transpose: bool = False) -> tuple[int, Array, tuple[object, ...]]:
    """As `as_factor`, for three dimensions: the op, the array, and its leading dimension and stride."""
    _, rows, columns = x.shape
    first, stride = x[0], kind.steps(x)[0]
    op, member, ld = as_factor(kind, first, rows, columns, may_transpose)
    if stride == 0 or (stride > 0 and member is first):
        return op, member, sizes(ld, stride)
    return NO_TRANS, kind.copy(x), sizes(columns, rows * columns)


def for_each_batch(function: Callable[..., int], kind: NumPy, code: int, *stacks: Array) -> None:
    """The others are broadcast to the last stack, a result. Its last leading dimension is a batch."""
    leading = tuple(stacks[-1].shape[:-2]) or (1,)
    whole = [kind.module.broadcast_to(x, (*leading, *x.shape[-2:])) for x in stacks]
    for index in np.ndindex(leading[:-1]) if leading[-1] else ():
        if status := function(kind, code, *(x[index] for x in whole)):
            raise failure(status)


def batch_of(a: Array, b: Array) -> tuple[int, ...]:
    return () if a.ndim == b.ndim == 2 else np.broadcast_shapes(a.shape[:-2], b.shape[:-2])


def multiply_into(m: int, n: int, k: int, kind: NumPy, code: int, a: Array, b: Array, c: Array) -> None:
    op_a, a, lda = as_factor(kind, a, m, k, True)
    op_b, b, ldb = as_factor(kind, b, k, n, True)
    at = kind.address
    c_m, c_n, c_k, c_lda, c_ldb = sizes(m, n, k, lda, ldb)
    product = (code, ROW_MAJOR, op_a, op_b, c_m, c_n, c_k, None, at(a), c_lda, at(b), c_ldb, None, at(c), c_n)
    if status := kind.call(library().podium_gemm, c, product):
        raise failure(status)


def multiply_batch(kind: NumPy, code: int, a: Array, b: Array, c: Array) -> int:
    (count, m, k), n = a.shape, b.shape[-1]
    (op_a, a, steps_a), (op_b, b, steps_b) = as_members(kind, a, True), as_members(kind, b, True)
    at = kind.address
    factors = (op_a, op_b, *sizes(m, n, k), None, at(a), *steps_a, at(b), *steps_b)
    results = (None, at(c), *sizes(n, m * n, count))
    return kind.call(library().podium_gemm_batched, c, (code, ROW_MAJOR, *factors, *results))


def solve_into(n: int, sides: int, kind: NumPy, code: int, a: Array, b: Array, x: Array) -> None:
    _, a, lda = as_factor(kind, a, n, n, False)
    _, b, ldb = as_factor(kind, b, n, sides, False)
    at = kind.address
    c_n, c_sides, c_lda, c_ldb = sizes(n, sides, lda, ldb)
    system = (code, ROW_MAJOR, c_n, c_sides, at(a), c_lda, at(b), c_ldb, at(x), c_sides)
    if status := kind.call(library().podium_solve_into, x, system):
        raise failure(status)


def solve_batch(kind: NumPy, code: int, a: Array, b: Array, x: Array) -> int:
    count, n, sides = x.shape
    (_, a, steps_a), (_, b, steps_b) = as_members(kind, a), as_members(kind, b)
    at = kind.address
    systems = (*sizes(n, sides), at(a), *steps_a, at(b), *steps_b, at(x), *sizes(sides, n * sides, count))
    return kind.call(library().podium_solve_batched, x, (code, ROW_MAJOR, *systems, None))


def factorise_in_place(kind: NumPy, code: int, order: Array, a: Array) -> None:
    """`order` is NumPy's, and gets the row of a that each row of the factors came from."""
    n = len(a)
    pivots = np.empty(n, np.int32)
    (c_n,) = sizes(n)
    status = kind.call(
        library().podium_lu, a, (code, ROW_MAJOR, c_n, kind.address(a), c_n, NUMPY.address(pivots))
    )
    if status not in (0, SINGULAR):
        raise failure(status)
    rows = list(range(n))
    for i, pivot in enumerate(pivots.tolist()):
        rows[i], rows[pivot] = rows[pivot], rows[i]
    order[:] = rows


def decompose_batch(vectors: int, kind: NumPy, code: int, a: Array, u: Array, s: Array, vh: Array) -> int:
    (count, m, n), left, right = a.shape, u.shape[-1], vh.shape[-2]
    _, a, steps = as_members(kind, a)
    at = kind.address
    matrices = (*sizes(m, n), at(a), *steps, at(s), *sizes(min(m, n)))
    factors = (at(u), *sizes(left, m * left), at(vh), *sizes(n, right * n, count))
    return kind.call(library().podium_svd_batched, a, (code, ROW_MAJOR, vectors, *matrices, *factors, None))


def matmul(a: Array, b: Array) -> Array:
    """The product, as numpy.matmul gives it, except that integers become float64."""
    kind, code, a, b = of_one_type(a, b, LAST_TYPE)
    first, second = a.shape, b.shape
    if len(first) == len(second) == 2 and first[1] == second[0]:
        (m, k), n = first, second[1]
        c = kind.empty(a, m, n)
        multiply_into(m, n, k, kind, code, a, b, c)
        return c
    left = a[None] if a.ndim == 1 else a
    right = b[:, None] if b.ndim == 1 else b
    if a.ndim == 0 or b.ndim == 0 or left.shape[-1] != right.shape[-2]:
        raise ValueError(f"cannot multiply {tuple(first)} by {tuple(second)}")
    c = kind.empty(a, *batch_of(left, right), left.shape[-2], right.shape[-1])
    for_each_batch(multiply_batch, kind, code, left, right, c)
    return c[..., slice(None) if left is a else 0, slice(None) if right is b else 0][()]


def solve(a: Array, b: Array) -> Array:
    """The x for which a @ x is b, as numpy.linalg.solve gives it. Raises LinAlgError if a is singular."""
    kind, code, a, b = of_one_type(a, b)
    first, second = a.shape, b.shape
    if len(first) == 2 and 1 <= len(second) <= 2 and first[0] == first[1] == second[0]:
        x = kind.empty(b, *second)
        solve_into(first[0], second[1] if len(second) == 2 else 1, kind, code, a, b, x)
        return x
    require_matrices(a, square=True)
    sides = b[:, None] if b.ndim == 1 else b
    if b.ndim == 0 or sides.shape[-2] != first[-1]:
        raise ValueError(f"cannot solve with {tuple(first)} and {tuple(second)}")
    x = kind.empty(a, *batch_of(a, sides), *sides.shape[-2:])
    for_each_batch(solve_batch, kind, code, a, sides, x)
    return x if sides is b else x[..., 0]


def lu(a: Array) -> Factors:
    """The p, l and u for which p @ l @ u is a, as scipy.linalg.lu gives them. The matrix must be square."""
    kind, code, a, _ = of_one_type(a, a)
    require_matrices(a, square=True)
    n = a.shape[-1]
    factors, order = kind.copy(a), np.empty(a.shape[:-1], np.int64)
    for index in np.ndindex(tuple(a.shape[:-2])):
        factorise_in_place(kind, code, order[index], factors[index])
    identity = kind.identity(a.real, n)
    lower = kind.module.tril(factors, -1)
    lower += identity
    return identity[order.argsort()], lower, kind.module.triu(factors)


@overload
def svd(a: Array, full_matrices: bool = True, compute_uv: Literal[True] = True) -> Factors: ...
@overload
def svd(a: Array, full_matrices: bool = True, compute_uv: bool = True) -> Array: ...
def svd(a: Array, full_matrices: bool = True, compute_uv: bool = True) -> Factors | Array:
    """The u, s and vh for which u * s @ vh is a, or s alone, as numpy.linalg.svd gives them."""
    if not compute_uv:
        return decompose(a, NO_VECTORS)[1]
    return decompose(a, FULL_VECTORS if full_matrices else THIN_VECTORS)


def decompose(a: Array, vectors: int) -> Factors:
    kind, code, a, _ = of_one_type(a, a)
    require_matrices(a, square=False)
    *batch, m, n = a.shape
    k = min(m, n)
    left, right = {FULL_VECTORS: (m, n), THIN_VECTORS: (k, k), NO_VECTORS: (0, 0)}[vectors]
    u, s, vh = kind.empty(a, *batch, m, left), kind.empty(a.real, *batch, k), kind.empty(a, *batch, right, n)
    if k > 0:
        for_each_batch(functools.partial(decompose_batch, vectors), kind, code, a, u, s[..., None], vh)
    elif vectors == FULL_VECTORS:
        u[...], vh[...] = kind.identity(a, m), kind.identity(a, n)
    return u, s, vh


def backend() -> str:
    """Where the operations run: on which card, or why on OpenBLAS."""
    return str(library().podium_describe_backend().decode())
