"""Tells from their syntax which Python files of a folder build a paper. It runs nothing, and loads no SymPy.

A proof file is one that, as it is loaded, makes a `Paper` or adds to one: itself, or through a function of the folder.
Any other file is a script or a shared module, and is run only if a proof file imports it.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")

_METHODS = ("theorem", "states", "claim", "chain", "resume", "prose", "defines", "misprint", "remark", "region")
STARTS, RESULTS = frozenset({"Paper()"}), frozenset({".theorem"})
BUILDS = STARTS | {f".{method}" for method in _METHODS}


@dataclass
class _Module:
    """`mentions` are the names that loading it touches, and marks those that it calls: `Paper()`, `.theorem`."""

    imports: set[str] = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)
    functions: list[tuple[str, set[str]]] = field(default_factory=list)


class Modules:
    """The Python files of one folder, by their texts."""

    def __init__(self, texts: Mapping[Path, str]) -> None:
        is_relevant = any("symvet" in text for text in texts.values())
        local = {path.stem for path in texts}
        self._all = {path: _module(text, local) for path, text in texts.items() if is_relevant}
        names = _closure({"symvet"}, lambda known: (p.stem for p, m in self._all.items() if m.imports & known))
        self._using = {path: module for path, module in self._all.items() if module.imports & names}

    def doing(self, deeds: frozenset[str]) -> list[Path]:
        """The files that use symvet, and do one of `deeds` as they are loaded."""
        functions = [function for module in self._using.values() for function in module.functions]
        names = _closure(deeds, lambda known: (name for name, mentions in functions if mentions & known))
        return [path for path, module in self._using.items() if module.mentions & names]

    def proof_files(self) -> list[Path]:
        """A file that starts a result and forgets its import is one, so that its fault is reported."""
        building = self.doing(BUILDS)
        found = (path for path, module in self._all.items() if path in building or module.mentions & RESULTS)
        return [path for path in found if building and (path.stem == "__init__" or not path.name.startswith("_"))]


def _closure(start: Iterable[T], further: Callable[[set[T]], Iterable[T]]) -> set[T]:
    known = set(start)
    while more := set(further(known)) - known:
        known |= more
    return known


def _module(text: str, local: set[str]) -> _Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except (SyntaxError, ValueError, RecursionError):  # it goes by its looks, and none of it can run
        imported = " ".join(re.findall(r"^[ \t]*(?:from|import)[ \t].*", text, re.MULTILINE))
        called = re.findall(r"\.?\w+(?=\s*\()", text.replace(".Paper", " Paper"))
        return _Module(set(re.findall(r"\w+", imported)), {*called, *(f"{name}()" for name in called)})
    module, libraries = _Module(), {"explore"}
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                module.imports |= {alias.name.partition(".")[0] for alias in names}
                libraries |= {alias.asname or alias.name for alias in names if alias.name not in local}
            case ast.ImportFrom(source, names):
                module.imports |= {source.partition(".")[0]} if source else {"__init__", *(a.name for a in names)}
                module.functions += [(alias.asname, {alias.name, f"{alias.name}()"}) for alias in names if alias.asname]
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Assign([ast.Name(name)], ast.Lambda()):
                module.functions.append((name, set(_mentions(ast.walk(node), libraries))))
            case ast.Assign([ast.Name(name)], ast.Attribute(_, method)):
                module.functions.append((name, {method, f".{method}"}))
    module.mentions = set(_mentions(_loaded(tree), libraries))
    return module


def _loaded(tree: ast.AST) -> Iterator[ast.AST]:
    """What importing a module runs: not the bodies of its functions, nor what it does only as a script."""
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                pending += node.decorator_list
            case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")])):
                pending += node.orelse
            case _:
                pending += ast.iter_child_nodes(node)


def _mentions(nodes: Iterable[ast.AST], libraries: set[str]) -> Iterator[str]:
    """`itertools.chain` and `explore.region` are no methods of a paper."""
    for node in nodes:
        match node:
            case ast.Call(ast.Name(name) | ast.Attribute(_, "Paper" as name)):
                yield f"{name}()"
            case ast.Call(ast.Attribute(ast.Name(owner))) if owner in libraries:
                pass
            case ast.Call(ast.Attribute(_, method)):
                yield f".{method}"
            case ast.Name(name, ast.Load()) | ast.Attribute(_, name):
                yield name
