"""Ways not to work a thing out twice."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, TypeVar, TypeVarTuple, cast

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_latest: dict[tuple[object, ...], Any] = {}
_earlier: dict[tuple[object, ...], Any] = {}
_forgetting: list[Callable[[], None]] = []


def remembered(function: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """For a function of its arguments alone, whose result is never None and is never changed.

    A result is kept for this reading and the next, since after an edit most words are as they were.
    """

    @wraps(function)
    def recall(*arguments: *Arguments) -> T:
        key = (function, arguments)
        found: T | None = _latest.get(key)
        if found is None:
            found = _earlier.get(key)
            found = _latest[key] = function(*arguments) if found is None else found
        return found

    return recall


def of_atoms(function: Callable[[*Arguments], T]) -> Callable[[*Arguments], T]:
    """For a function of atoms alone, whose result is never changed. It holds no place or offset, as atoms may move."""
    kept = cache(function)
    _forgetting.append(kept.cache_clear)
    return cast(Callable[[*Arguments], T], kept)


def forget_atoms() -> None:
    for forget in _forgetting:
        forget()


def begin_reading() -> None:
    """Forgets what the last reading had no use for, or an editor's server would keep every draft."""
    global _latest, _earlier
    _latest, _earlier = {}, _latest
