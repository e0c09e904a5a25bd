"""The files that a run writes, and the one check that none of them is among its inputs."""

import os
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from goldkey.arguments import FilePath, is_path
from goldkey.errors import InputError
from goldkey.tables import files

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")

# The parameters that name an output, with the extensions that each takes. So does any other
# `save_…`, which is a table.
_OUTPUTS = {
    "export": files.EXPORT_SUFFIXES,
    "plot": files.PLOT_SUFFIXES,
    "report": files.REPORT_SUFFIXES,
    "output": (),
    "save_gold": (),
}
# Any other parameter may name a file, but only these a folder: `--language de` does not.
_TAKE_FOLDERS = {"corpus", "documents", "gold", "inputs", "label_files", "labels", "reference"}
_MOST_MIXED = 50  # Paths and data may mix in a list of this length, as with several label sets.

_inputs_of: dict[int, list[Path]] = {}
"""By each living result's id. They are kept apart, so that no JSON or pickle shows a path."""


def check_arguments(arguments: Mapping[str, Any]) -> list[Path]:
    """Refuse bad outputs before the work starts. Gives the inputs, for later outputs."""
    outputs, inputs = list[FilePath](), list[Path]()
    for name, value in arguments.items():
        if name not in _OUTPUTS and not name.startswith("save_"):
            inputs += _paths_in(value, name in _TAKE_FOLDERS)
        elif is_path(value):
            outputs.append(value)
            if suffixes := _OUTPUTS.get(name, files.EXPORT_SUFFIXES):
                files.require_suffix(value, suffixes)
    check_outputs(outputs, inputs)
    return inputs


def protects_inputs(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """For a public function: neither it nor its result's `export` and the like overwrite inputs."""
    positional = function.__code__.co_varnames[: function.__code__.co_argcount]

    @wraps(function)
    def checked(*args: Parameters.args, **named: Parameters.kwargs) -> Returned:
        inputs = check_arguments(dict(zip(positional, args, strict=False)) | named)
        result = function(*args, **named)
        for each in (result, *getattr(result, "results", ())):  # A comparison holds results.
            _inputs_of[id(each)] = inputs
            weakref.finalize(each, _inputs_of.pop, id(each), None)
        return result

    return checked


def checks_path(method: Callable[..., Any]) -> Callable[..., Any]:
    """For a result's method that writes to `path`."""

    @wraps(method)
    def checked(result: Any, path: FilePath, *args: Any, **named: Any) -> Any:
        check_outputs([path], _paths_in(result, takes_folders=True))
        return method(result, path, *args, **named)

    return checked


def check_outputs(outputs: Sequence[FilePath], inputs: Iterable[Path]) -> None:
    sources, seen = [path for path in inputs if outputs and path.exists()], set()
    for output in outputs:
        target = Path(output).resolve()
        if target.is_dir() or not target.parent.is_dir():
            raise InputError(f"cannot write {output}: name a file in a folder that exists")
        if target in seen:
            raise InputError(f"{output} is named for two outputs; give each its own file")
        seen.add(target)
        if target.is_file() and any(
            target.samefile(source) or source.resolve() in target.parents for source in sources
        ):
            raise InputError(f"{output} is also an input; write to another file")


def _paths_in(value: Any, takes_folders: bool) -> Iterator[Path]:
    """The paths that an argument is or lists. A long list is told by its first item."""
    if is_path(value):
        if value == "-":  # It may be redirected from the very file that is to be written.
            yield Path("/dev/stdin")
        elif (os.path.exists if takes_folders else os.path.isfile)(value):  # These take any text.
            yield Path(value).absolute()
    elif isinstance(value, Mapping | list | tuple | set):
        items = value.values() if isinstance(value, Mapping) else value
        is_long = len(items) > _MOST_MIXED and not any(_paths_in(next(iter(items)), takes_folders))
        for item in () if is_long else items:
            if not isinstance(item, Mapping | list | tuple | set):
                yield from _paths_in(item, takes_folders)
    else:
        yield from _inputs_of.get(id(value), ())
