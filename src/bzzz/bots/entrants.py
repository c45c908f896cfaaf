"""The plain values that a bot's name can stand for, and the files that each is made of."""

import ast
import os
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from bzzz.bots.levels import HARD, Level

# These are the usual time limits for a move and for starting.
SECONDS = 10.0
START_SECONDS = 60.0


@dataclass(frozen=True)
class PythonClass:
    """A user's class, as `module:Class` or `file.py:Class`. `paths` are further arguments, which name files."""

    target: str
    folder: Path
    arguments: Mapping[str, Any] = field(default_factory=dict, hash=False)
    paths: tuple[tuple[str, Path], ...] = ()
    seconds: float = SECONDS
    start_seconds: float = START_SECONDS

    @property
    def file(self) -> Path:
        """Returns where its module is, if that is a single file in its folder."""
        module = self.target.rpartition(":")[0]
        return self.folder / (module if module.endswith(".py") else f"{module.replace('.', '/')}.py")


@dataclass(frozen=True)
class Command:
    """A program and its arguments, which is run in `folder`."""

    words: tuple[str, ...]
    folder: Path
    environment: tuple[tuple[str, str], ...] = ()
    seconds: float = SECONDS
    start_seconds: float = START_SECONDS


Entrant: TypeAlias = Level | PythonClass | Command


def data_paths(entrant: Entrant) -> list[Path]:
    """Returns the weights and checkpoints that the pool gives it."""
    if isinstance(entrant, Level):
        return [entrant.weights] if entrant.weights else []
    return [path for _, path in entrant.paths] if isinstance(entrant, PythonClass) else []


def files_of_entrant(entrant: Entrant) -> list[Path]:
    """Returns its weights, its data, its program and the user's modules that those import. It runs no code."""
    if isinstance(entrant, Level):
        from bzzz.bots.hard.weights import BUNDLED

        return [entrant.weights or BUNDLED] if entrant.name == HARD else []
    code, roots = _class_code(entrant) if isinstance(entrant, PythonClass) else _command_code(entrant)
    files = list(dict.fromkeys(code))
    for file in files:  # The list grows as imports are found.
        files += [each for each in dict.fromkeys(_imported_by(file, roots)) if each not in files]
    for path in data_paths(entrant):
        # A folder that holds the pool also holds results, which are no part of the bot.
        within = path.is_dir() and not entrant.folder.is_relative_to(path.resolve())
        files += sorted(each for each in path.rglob("*") if each.suffix != ".pyc") if within else [path]
    return list(filter(os.path.isfile, files))


def _class_code(entrant: PythonClass) -> tuple[list[Path], list[Path]]:
    """Returns the files of a class's module, and the folders in which its own imports are looked for."""
    module = entrant.target.rpartition(":")[0]
    if module.endswith(".py"):
        return [entrant.file], [entrant.file.parent]
    for root in (entrant.folder, *map(Path, sys.path)):
        if files := _module_files(root, module):
            # The libraries that are installed beside it are not its own.
            return files, [entrant.folder] if root.name.endswith("-packages") else [root]
    return [], []


def _command_code(entrant: Command) -> tuple[list[Path], list[Path]]:
    """Returns the files that a command names, and the folders in which their imports are looked for."""
    program, *arguments = entrant.words
    words = [*arguments, *(word.partition("=")[2] for word in arguments), *dict(entrant.environment).values()]
    files = list(filter(os.path.isfile, (entrant.folder / word for word in words)))
    if "-m" in arguments[:-1]:
        module = arguments[arguments.index("-m") + 1]
        files += _module_files(entrant.folder, f"{module}.__main__")
    # A program on the PATH that is given a file is an interpreter, and its upgrades change no bot.
    own = shutil.which(entrant.folder / os.path.expanduser(program))  # noqa: PTH111 - It never raises.
    if found := own or (not files and shutil.which(program)):
        files.append(Path(found))
    return files, [entrant.folder, *(file.parent for file in files if file.suffix == ".py")]


def _imported_by(file: Path, roots: Sequence[Path]) -> Iterator[Path]:
    """Yields the modules that a Python file imports from these folders or from its own package."""
    try:
        nodes = ast.walk(ast.parse(file.read_bytes())) if file.suffix == ".py" else ()
    except (OSError, SyntaxError, ValueError, RecursionError):  # The bot reports this when it is made.
        return
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package, level = (node.module or "", node.level) if isinstance(node, ast.ImportFrom) else ("", 0)
            for root in file.parents[level - 1 : level] if level else roots:
                for alias in node.names:
                    yield from _module_files(root, f"{package}.{alias.name}".lstrip("."))


def _module_files(root: Path, module: str) -> list[Path]:
    """Returns the files in a folder that importing a dotted name would run."""
    parts = module.split(".")
    places = [root.joinpath(*parts[:length]) for length in range(1, len(parts) + 1)]
    return [file for place in places for file in (Path(f"{place}.py"), place / "__init__.py") if os.path.isfile(file)]  # noqa: PTH113
