"""Carries the functions of a script or a notebook to another process, which could not import them."""

import builtins
import contextlib
import functools
import importlib
import io
import marshal
import pickle
import sys
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any


def names_in(code: CodeType) -> set[str]:
    return set(code.co_names).union(
        *(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType))
    )


def is_importable(function: FunctionType) -> bool:
    module = sys.modules.get(function.__module__)
    found = functools.reduce(
        lambda at, name: getattr(at, name, None), function.__qualname__.split("."), module
    )
    return function.__module__ != "__main__" and function is getattr(found, "__func__", found)


def make_function(code: bytes, namespace: dict[str, Any], cells: tuple[CellType, ...] | None) -> FunctionType:
    return FunctionType(marshal.loads(code), namespace, closure=cells)


def fill_function(function: FunctionType, state: tuple[dict[str, Any], dict[str, Any], object]) -> None:
    """This comes second, since a function may refer to itself."""
    used, attributes, _ = state
    function.__globals__.update(used)
    for name, value in attributes.items():
        setattr(function, name, value)


def make_cell() -> CellType:
    return CellType()


def fill_cell(cell: CellType, state: tuple[object]) -> None:
    (cell.cell_contents,) = state


class Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.namespaces: dict[int, dict[str, Any]] = {}

    def reducer_override(self, thing: Any) -> Any:  # noqa: ANN401
        if isinstance(thing, ModuleType):
            return importlib.import_module, (thing.__name__,)
        if isinstance(thing, CellType):
            with contextlib.suppress(ValueError):
                return make_cell, (), (thing.cell_contents,), None, None, fill_cell
            return make_cell, ()
        if isinstance(thing, type) and thing.__module__ == "__main__":
            raise TypeError(f"a kernel uses the class {thing.__name__}, which must then be in a module")
        if not isinstance(thing, FunctionType) or is_importable(thing):
            return NotImplemented

        names = names_in(thing.__code__)
        used = {name: value for name, value in thing.__globals__.items() if name in names}
        # Importing a package, such as scipy, does not always import its parts.
        parts = [
            module
            for name, module in list(sys.modules.items())
            if "." in name and names >= set(name.split("."))
        ]
        attributes = {name: getattr(thing, name) for name in ("__defaults__", "__kwdefaults__", "__dict__")}
        namespace = self.namespaces.setdefault(
            id(thing.__globals__), {"__name__": "podium_submission", "__builtins__": builtins}
        )
        arguments = (marshal.dumps(thing.__code__), namespace, thing.__closure__)
        return make_function, arguments, (used, attributes, parts), None, None, fill_function


def dumps(function: object) -> bytes:
    file = io.BytesIO()
    Pickler(file).dump(function)
    return file.getvalue()
