"""Check the types of the arguments that a program passes to the public API.

Run-time type checkers such as typeguard hold to the annotations exactly, and would refuse arguments that the API has
always taken: a NumPy integer for an `int`, 0 for a `bool`, a generator for a `Sequence`.
"""

import functools
import inspect
import numbers
import os
import types
import typing
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, ParamSpec, TypeVar

from lexcurate.core.errors import LexcurateError

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_DESCRIPTIONS: dict[Any, str] = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    bool: "True or False",
    types.NoneType: "None",
    os.PathLike: "a path",
    Callable: "a function",
}


def checks_arguments(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Make a function raise `LexcurateError` for an argument that does not fit its annotation.

    On a class method, put it below `@classmethod`.
    """
    signature = inspect.signature(function)

    @functools.wraps(function)
    def checked(*args: Parameters.args, **kwargs: Parameters.kwargs) -> Result:
        for name, value in signature.bind(*args, **kwargs).arguments.items():
            annotation = signature.parameters[name].annotation
            if not _fits(value, annotation):
                raise LexcurateError(f"{name} must be {_describe(annotation)}, not {_describe_value(value)}.")
        return function(*args, **kwargs)

    return checked


def _fits(value: object, annotation: Any) -> bool:
    kind = typing.get_origin(annotation) or annotation
    if kind in (Any, inspect.Parameter.empty):
        return True
    if kind in (types.UnionType, typing.Union):
        return any(_fits(value, option) for option in typing.get_args(annotation))
    if kind is Literal:
        return any(type(value) is type(option) and value == option for option in typing.get_args(annotation))
    if kind in (Sequence, Iterable):
        return _fits_collection(value, typing.get_args(annotation)[0])
    if kind is bool:
        is_numpy_bool = _type_name(type(value)) == "numpy.bool"  # By name, as NumPy is slow to import.
        return value is None or is_numpy_bool or isinstance(value, numbers.Integral)
    if kind is int:
        return isinstance(value, numbers.Integral)
    if kind is float:
        is_scalar = getattr(value, "ndim", 0) == 0  # An array has __float__ too, but it works only for one number.
        return is_scalar and isinstance(value, typing.SupportsFloat) and not isinstance(value, str | bytes)
    return isinstance(value, kind)


def _fits_collection(value: object, item_annotation: Any) -> bool:
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        return False
    if not isinstance(value, list | tuple | set | Mapping):
        return True  # Looking into a generator would use it up.
    one_of_each_type = {type(item): item for item in value}
    return all(_fits(item, item_annotation) for item in one_of_each_type.values())


def _describe(annotation: Any) -> str:
    kind = typing.get_origin(annotation) or annotation
    if kind in (types.UnionType, typing.Union):
        return " or ".join(_describe(option) for option in typing.get_args(annotation))
    if kind is Literal:
        return " or ".join(map(repr, typing.get_args(annotation)))
    if kind in (Sequence, Iterable):
        return f"a list in which each item is {_describe(typing.get_args(annotation)[0])}"
    return _DESCRIPTIONS.get(kind) or f"a {_type_name(kind)}"


def _describe_value(value: object) -> str:
    """Name the value's type, and not the value, which may be huge."""
    if value is None:
        return "None"
    if isinstance(value, list | tuple | set) and value:
        item_types = sorted({_type_name(type(item)) for item in value})
        return f"{_type_name(type(value))} of {' and '.join(item_types)}"
    return _type_name(type(value))


def _type_name(kind: type) -> str:
    """Return a name such as `int` or `polars.DataFrame`, which tells one library's frame from another's."""
    package = kind.__module__.partition(".")[0]
    return kind.__name__ if package == "builtins" else f"{package}.{kind.__name__}"
