"""Makes this interpreter a guest. Podium's library serves the parent, keeps the clock, and calls back.

With --inspect it only loads the file, and prints a last line that says what it found.
"""

import argparse
import ctypes
import functools
import inspect
import json
import os
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray
from podium_entry import Array, Entry, RefusalError


class Parameter(NamedTuple):
    """One of a C entry point's."""

    name: str
    role: str  # An operand's, or "extent", or "" for one that Python has no use for.
    is_vector: bool


class Result(NamedTuple):
    name: str
    place: Array
    order: Any  # In which a returned array must lie: "C" or "F".


def arrange(
    symbol: str, function: Callable[..., object], given: list[Parameter]
) -> tuple[list[str], list[str]]:
    """The names of what the function takes by position, and of what it takes by keyword."""
    extents = [p.name for p in given if p.role == "extent"]
    operands = [p.name for p in given if p.role not in ("", "extent")]
    inputs = [p.name for p in given if p.role not in ("", "extent", "output")]
    try:
        own = list(inspect.signature(function).parameters.values())
    except ValueError:  # It is written in C.
        return inputs, []
    wanted = [
        p for p in own if p.default is p.empty and p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)
    ]
    arrays = sum(p.name not in extents for p in wanted)
    keywords = [p.name for p in own if p.name in extents and p not in wanted]
    if not wanted and any(p.kind == p.VAR_POSITIONAL for p in own):
        return operands, keywords
    if arrays not in (len(operands), len(inputs)):
        forms = dict.fromkeys(f"({', '.join(names)})" for names in (operands, inputs))
        raise RefusalError(
            f"{symbol} must take {' or '.join(forms)}, and may take {', '.join(extents)} by those names too"
        )
    remaining = iter(operands if arrays == len(operands) else inputs)
    return [p.name if p.name in extents else next(remaining) for p in wanted], keywords


class Guest:
    def __init__(self, options: argparse.Namespace) -> None:
        self.entry = Entry(options)
        self.by_columns = options.column_major
        self.parameters = {
            symbol: [Parameter(*parameter) for parameter in parameters]
            for symbols, parameters in json.loads(options.entry_points)
            for symbol in symbols
        }
        self.symbol = ""
        self.calls: dict[str, functools.partial[object]] = {}
        self.results: list[Result] = []
        self.must_return = False
        self.returned: list[Any] | None = None

    def functions(self, symbol: str) -> dict[str, Callable[..., object]]:
        found = {name: vars(self.entry.module).get(name) for name in (symbol, symbol + "_prepare")}
        return {name: function for name, function in found.items() if callable(function)}

    def exports(self) -> list[str]:
        symbols = [symbol for symbol in self.parameters if symbol in self.functions(symbol)]
        for symbol in symbols:
            for name, function in self.functions(symbol).items():
                arrange(name, function, self.parameters[symbol])
        return symbols

    def view(self, parameter: Parameter, address: int, dtype: str, rows: int, cols: int, ld: int) -> Array:
        if parameter.is_vector:
            return self.entry.view(address, dtype, (rows * cols,), (1 if rows == 1 else ld,))
        stored = self.entry.view(address, dtype, (rows, cols), (ld, 1))
        return stored.T if parameter.name in self.by_columns else stored

    def bind(self, binding: bytes) -> None:
        self.symbol, arguments = json.loads(binding)
        given = self.parameters[self.symbol]
        values = {
            p.name: self.view(p, *argument) if isinstance(argument, list) else argument
            for p, argument in zip(given, arguments, strict=True)
        }
        self.results = [
            Result(p.name, values[p.name], "F" if p.name in self.by_columns else "C")
            for p in given
            if p.role in ("output", "in_out")
        ]
        self.calls, self.returned = {}, None
        for name, function in self.functions(self.symbol).items():
            positions, keywords = arrange(name, function, given)
            self.calls[name] = functools.partial(
                function, *(values[key] for key in positions), **{key: values[key] for key in keywords}
            )
            if name == self.symbol:
                self.must_return = any(result.name not in positions for result in self.results)

    def prepare(self) -> None:
        if call := self.calls.get(self.symbol + "_prepare"):
            call()

    def call(self) -> None:
        """This is on the clock. So is freeing the last answer, and putting this one's elements in order."""
        self.returned = None
        answer = self.calls[self.symbol]()
        if answer is None:
            return
        self.returned = arrays = list(answer) if isinstance(answer, tuple) else [answer]
        for i, result in enumerate(self.results[: len(arrays)]):
            if type(arrays[i]) is ndarray and arrays[i] is not result.place:
                arrays[i] = np.asarray(arrays[i], order=result.order)

    def collect(self) -> None:
        """This is off the clock, so it runs none of the submission's code."""
        if self.returned is None and not self.must_return:
            return
        if self.returned is None or len(self.returned) != len(self.results):
            raise RefusalError(
                f"{self.symbol} must return {', '.join(result.name for result in self.results)}"
            )
        for array, (name, place, _) in zip(self.returned, self.results, strict=True):
            if type(array) is not ndarray:
                raise RefusalError(
                    f"returns {name} as a {type(array).__name__}, which may be lazy; return a numpy.ndarray",
                    "rule_violation",
                )
            if array.dtype != place.dtype or array.shape != place.shape:
                raise RefusalError(
                    f"returns {name} as {array.dtype} of shape {array.shape}, "
                    f"and must as {place.dtype} of shape {place.shape}"
                )
            place[...] = array


def report(guest: Guest) -> None:
    try:
        guest.entry.load()
        found = " ".join(["loaded", "jit" if "numba" in sys.modules else "plain", *guest.exports()])
    except BaseException as error:
        found = "refused " + guest.entry.explain(error)
    os.write(1, f"\n{found}".encode(errors="replace"))


def serve(guest: Guest, library: ctypes.CDLL) -> None:
    # In the order of Callback::Step.
    steps: list[Callable[..., None]] = [
        guest.entry.load,
        guest.bind,
        guest.prepare,
        guest.call,
        guest.collect,
    ]

    def take(step: int, detail: bytes | None) -> None:
        try:
            steps[step]() if detail is None else steps[step](detail)
        except BaseException as error:
            verdict = "memory_error" if isinstance(error, MemoryError) else "runtime_error"
            verdict = error.verdict if isinstance(error, RefusalError) else verdict
            library.podium_guest_fail(verdict.encode(), guest.entry.explain(error).encode(errors="replace"))

    library.podium_guest_serve(ctypes.CFUNCTYPE(None, ctypes.c_int, ctypes.c_char_p)(take))


def main() -> None:
    parser = Entry.parser()
    parser.add_argument("--entry-points", help="JSON: pairs of symbols and their parameters")
    parser.add_argument("--column-major", action="append", default=[])
    parser.add_argument("--inspect", action="store_true")
    options = parser.parse_args()
    library = ctypes.CDLL(os.path.join(os.path.dirname(__file__), "libpodium_guest.so"))
    np.seterr(all="ignore")  # The awkward cases overflow on purpose.
    if not options.inspect:
        serve(Guest(options), library)
    elif library.podium_guest_lock_down() == 0:
        report(Guest(options))
    os._exit(0)  # It waits for none of the submission's threads.


if __name__ == "__main__":
    main()
