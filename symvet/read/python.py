"""Runs a Python proof file, or a folder of them, and returns the paper that it builds. The files are run as code.

The folder becomes a package under a private name, which is forgotten afterwards, so every load starts afresh.
Bytecode is kept in memory, under the source that it came from: Python's own cache goes by size and by time to the
second, and would miss `<` changed to `>`.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib.abc
import importlib.machinery
import importlib.util
import linecache
import os
import sys
import threading
import traceback
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from symvet.document.builder import Paper
from symvet.document.errors import InputError, Place
from symvet.document.structure import Document
from symvet.read.folders import proof_files

PACKAGE = "_symvet_proofs"
_LOADING = threading.Lock()


def read_python(path: Path) -> tuple[Document, set[str]]:
    """The paper in a folder, or the results that one file starts, and the files that were run.

    Any mistake raises `InputError` with its place.
    """
    is_folder = path.is_dir()
    package = _Package(path if is_folder else path.parent)
    try:
        with _LOADING, package.installed(), contextlib.redirect_stdout(sys.stderr):
            for file in proof_files(path) if is_folder else [path]:
                package.run(file)
            paper = _only_paper(package.modules, path)
        has_own = any(draft.file == str(path) for draft in paper.drafts.values())
        if not paper.drafts:
            raise InputError('the paper has no result: start one with paper.theorem("Theorem 1")', paper.place)
        return paper.document(str(path) if has_own else None), package.files
    except (Exception, SystemExit) as error:
        raise _explained(error, package.files, path) from error


def _only_paper(modules: list[ModuleType], path: Path) -> Paper:
    papers = list({value: None for module in modules for value in vars(module).values() if isinstance(value, Paper)})
    if not papers:
        raise InputError('no paper here: write paper = Paper("Title")', Place(str(path), int(path.is_file())))
    if len(papers) > 1:
        raise InputError(f"a second paper, after that at {papers[0].place}: check one at a time", papers[1].place)
    return papers[0]


def _explained(error: BaseException, files: set[str], path: Path) -> InputError:
    """`error` in the words of an input error, at the innermost line of a proof file that was running."""
    running = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    place = next((Place(file, line, 1) for file, line in reversed(running) if file in files), Place(str(path)))
    match error:
        case InputError():
            return InputError(error.message, error.place if error.place and error.place.file else place)
        case SyntaxError() if error.filename in files:
            return InputError(f"syntax error: {error.msg}", Place(error.filename, error.lineno or 1, error.offset or 0))
        case SystemExit():
            return InputError("the proof file called exit before it was read to its end", place)
    said = traceback.format_exception_only(error)[-1].strip()
    return InputError(said.replace(f"{PACKAGE}.", ".").replace(PACKAGE, "."), place)


@functools.lru_cache(maxsize=64)
def _compiled(source: bytes, file: str) -> CodeType:
    try:
        return compile(source, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        if isinstance(error, SyntaxError) and error.lineno:
            raise
        raise InputError(f"cannot read this as Python text in UTF-8: {error}", Place(file, 1)) from None


class _Package(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Finds and runs the modules of one folder. They may import each other with or without a leading dot."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.files: set[str] = set()
        self.modules: list[ModuleType] = []

    @contextlib.contextmanager
    def installed(self) -> Iterator[None]:
        """The folder's `__init__.py` is run only once a file asks for something from it."""
        sys.meta_path.insert(0, self)
        sys.modules[PACKAGE] = importlib.util.module_from_spec(self._package(PACKAGE, self.folder))
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            for name in [name for name in sys.modules if name.partition(".")[0] == PACKAGE]:
                del sys.modules[name]

    def find_spec(
        self, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        top, *parts = fullname.split(".")
        if top != PACKAGE:
            return None
        stem = self.folder.joinpath(*parts)
        if parts and (file := stem.with_name(stem.name + ".py")).is_file():
            return importlib.machinery.ModuleSpec(fullname, self, origin=str(file))
        return self._package(fullname, stem) if stem.is_dir() else None

    def _package(self, name: str, folder: Path) -> importlib.machinery.ModuleSpec:
        return importlib.machinery.ModuleSpec(name, self, origin=str(folder / "__init__.py"), is_package=True)

    def run(self, file: Path) -> None:
        if str(file) not in self.files:
            name = PACKAGE if file.stem == "__init__" else f"{PACKAGE}.{file.stem.replace('.', '-')}"
            spec = importlib.machinery.ModuleSpec(name, self, origin=str(file))
            self.exec_module(sys.modules.setdefault(name, importlib.util.module_from_spec(spec)))

    def exec_module(self, module: ModuleType) -> None:
        file = module.__spec__ and module.__spec__.origin
        if not file or (hasattr(module, "__path__") and not os.path.exists(file)):
            return
        self.files.add(file)
        self.modules.append(module)
        linecache.cache.pop(file, None)
        vars(module).update(__file__=file, __builtins__=vars(builtins) | {"__import__": self._import})
        exec(_compiled(Path(file).read_bytes(), file), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> ModuleType:
        if level and not name and importlib.util.resolve_name("." * level, globals["__package__"]) == PACKAGE:
            self.run(self.folder / "__init__.py")
        top = name.partition(".")[0]
        is_library = top in sys.stdlib_module_names or top in ("symvet", "sympy")
        if not level and not is_library and (self.folder / f"{top}.py").is_file():
            return builtins.__import__(name, {"__package__": PACKAGE}, None, fromlist, 1)
        return builtins.__import__(name, globals, locals, fromlist, level)
