"""Loads a user's file into its interpreter, shows it Podium's buffers as arrays, and words its errors."""

import argparse
import ast
import ctypes
import linecache
import os
import re
import shlex
import sys
import traceback
from collections.abc import Callable
from importlib.util import decode_source
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

NUMPY_TYPES = {
    "f32": "float32",
    "f64": "float64",
    "cf32": "complex64",
    "cf64": "complex128",
    "tf32": "float32",
    "f16": "float16",
    "i32": "int32",
}


class RefusalError(Exception):
    """The file breaks a rule of the interface. The message says all."""

    def __init__(self, reason: str, verdict: str = "runtime_error") -> None:
        super().__init__(reason)
        self.verdict = verdict


def host_view(address: int, dtype: str, shape: tuple[int, ...], strides: tuple[int, ...]) -> Array:
    """The strides count elements."""
    if dtype == "bf16":
        from ml_dtypes import bfloat16
    element = np.dtype(bfloat16 if dtype == "bf16" else NUMPY_TYPES[dtype])
    span = 1 + sum(max(extent - 1, 0) * stride for extent, stride in zip(shape, strides, strict=True))
    memory = memoryview((ctypes.c_char * (span * element.itemsize)).from_address(address))
    return np.ndarray(shape, element, memory, strides=[stride * element.itemsize for stride in strides])


class ArrayKind(NamedTuple):
    """What a function's operands are. A file gets the first kind of which it imports a module."""

    modules: tuple[str, ...]
    view: (
        Callable[[int, str, tuple[int, ...], tuple[int, ...]], Array] | None
    )  # None if they lie on the card.


ARRAY_KINDS = {
    "torch": ArrayKind(("triton", "torch"), None),
    "cupy": ArrayKind(("cupy",), None),
    "numba.cuda": ArrayKind(("numba.cuda",), None),
    "numpy": ArrayKind((), host_view),
}


def imported_modules(tree: ast.AST) -> set[str]:
    """With their parents: `from a.b import c` gives a, a.b and a.b.c."""
    paths = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            paths += [(parent + alias.name).split(".") for alias in node.names]
    return {".".join(path[: end + 1]) for path in paths for end in range(len(path))}


def choose_arrays(text: str, tree: ast.AST) -> Callable[..., Array]:
    imported = imported_modules(tree)
    name = next((name for name, kind in ARRAY_KINDS.items() if imported & set(kind.modules)), "numpy")
    if declared := re.search(r"^#\s*podium:\s*arrays\b(.*)", text, re.MULTILINE):
        name = declared[1].strip()
    if name not in ARRAY_KINDS:
        raise RefusalError(f"declares arrays of '{name}'; the kinds are {', '.join(ARRAY_KINDS)}")
    view = ARRAY_KINDS[name].view
    if view is None:
        raise RefusalError(
            f"needs {name} arrays on the card, and Podium gives Python only NumPy's, on the host. "
            "If the file can take those, add the line '# podium: arrays numpy'"
        )
    return view


def literal(text: str) -> Any:  # noqa: ANN401
    try:
        return ast.literal_eval(text)
    except (SyntaxError, ValueError):
        return text


def apply_defines(tree: ast.Module, values: dict[str, Any]) -> None:
    """Makes each assignment at the top level to one of these names keep the value that it has."""
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            if isinstance(target, ast.Name) and target.id in values:
                node.value = ast.copy_location(ast.Name(target.id, ast.Load()), node)


class Entry:
    """The user's file, as the parent's options describe it."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.module = sys.modules["podium_submission"] = ModuleType("podium_submission")
        self.view: Callable[..., Array] = host_view

    @staticmethod
    def parser() -> argparse.ArgumentParser:
        parser = argparse.ArgumentParser()
        parser.add_argument("--source", help="the file's own path")
        parser.add_argument("--text", help="where to read it")
        parser.add_argument("--folder", action="append", default=[], help="a folder of its modules")
        parser.add_argument("--define", action="append", default=[], help="NAME=VALUE")
        return parser

    def load(self) -> None:
        source = self.module.__file__ = self.options.source
        with open(self.options.text, "rb") as file:
            code = file.read()
        tree = ast.parse(code, source)
        text = decode_source(code)
        linecache.cache[source] = (len(text), None, text.splitlines(keepends=True), source)
        self.view = choose_arrays(text, tree)
        values = {name: literal(value) for name, value in (d.split("=", 1) for d in self.options.define)}
        apply_defines(tree, values)
        vars(self.module).update(values)
        # They come last, so that a file named numba.py can import Numba.
        sys.path += self.options.folder
        sys.argv[:] = [source]
        exec(compile(tree, source, "exec", dont_inherit=True), vars(self.module))

    def is_users(self, file: str) -> bool:
        libraries = (os.path.dirname(__file__), os.path.dirname(os.__file__), "<frozen")
        return file == self.options.source or not (file.startswith(libraries) or "-packages/" in file)

    def explain(self, error: BaseException) -> str:
        """Prints the user's part of the traceback, and returns a line that begins with the place."""
        if isinstance(error, RefusalError):
            return str(error)
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if self.is_users(frame.filename)
        ]
        if frames:
            print("Traceback (most recent call last):", file=sys.stderr)
        print(
            *traceback.format_list(frames),
            *traceback.format_exception_only(error),
            sep="",
            end="",
            file=sys.stderr,
        )

        places = [(frame.filename, frame.lineno) for frame in frames]
        message = str(error).strip()
        if isinstance(error, SyntaxError) and error.filename:
            places.append((error.filename, error.lineno))
            message = error.msg
        # A compiler, as Numba's is, names the line in its message.
        named = re.findall(r'File "(.*)", line (\d+)', message)
        places += [(file, int(line)) for file, line in named if self.is_users(file)][:1]
        message = " ".join(message.splitlines()[:2])
        what = f"{type(error).__name__}: {message}".removesuffix(": ")
        if isinstance(error, ModuleNotFoundError) and error.name:
            python = sys.executable
            what = (
                f"{python} has no module {error.name}. Install it, as with {shlex.quote(python)} -m pip "
                f"install {error.name.partition('.')[0]}, or choose another interpreter with --python"
            )
        return "".join(f"{os.path.basename(file)}:{line}: " for file, line in places[-1:]) + what
