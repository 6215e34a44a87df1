"""`symvet check --watch`: checks again whenever a file of the paper is saved.

The files of a paper are those that reading it opened, as Python's audit hook reports them, even in a pass that broke
off at a fault. An event from the file system only prompts a look at them: what counts is whether one differs from when
it was opened. So it does not matter how an editor saves, or whether it does so in the middle of a pass.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

from symvet.cli.console import INTERRUPTED, guarded, say

if TYPE_CHECKING:
    from symvet.check.document import Memory

_SOURCES = (".py", ".tex", ".sty", ".md", ".qmd", ".rmd", ".symvet")
_QUIET_MS, _LOOK_MS = 60, 1000
"""How long a save must have paused, and how often to look though no event came, as on a network drive."""
_MOST_FOLDERS = 200

Stamp = tuple[int, int, int] | None


def watch(targets: Sequence[str | Path], model: Path | None, run: Callable[[Memory], int]) -> int:
    """Calls `run`, which reads, checks and prints, until Ctrl-C. With no `targets`, it reads the current folder."""
    from symvet.check.memory import LastingMemory
    from symvet.read.source import papers_in
    from symvet.run import processes
    from symvet.write.phrases import counted

    # A name that stands for nothing is a mistake in the command, which no save will mend.
    paths = [path for t in targets for path in ([Path(t)] if os.path.exists(t) else papers_in(t))] or [Path()]
    files, memory, is_first = _Files([*paths, *([model] if model else [])]), LastingMemory(), True
    sys.addaudithook(files.audit)
    try:
        while True:
            start = time.monotonic()
            files.begin()
            status = _attempted(run, memory)
            files.is_reading = False
            if status is not None:
                steps = counted(memory.finish(), "step")
                state = f"{'Checked' if is_first else f'Rechecked {steps}'} in {time.monotonic() - start:.1f} s."
                is_first = False
            else:
                state = "The check did not finish."
            say(["", f"{state} Waiting for a change; Ctrl-C ends."])
            changed = files.wait(for_any=status != 0)
            say(["", _banner(changed), ""])
    finally:
        files.is_reading = False
        processes.stop()


def _attempted(run: Callable[[Memory], int], memory: Memory) -> int | None:
    """The status of a pass that ran to its end. Otherwise its fault has been reported as by any command."""
    statuses: list[int] = []

    def once() -> int:
        statuses.append(run(memory))
        return statuses[0]

    try:
        guarded(once)()
    except typer.Exit as ending:
        if ending.exit_code == INTERRUPTED:
            raise KeyboardInterrupt from None
    return statuses[0] if statuses else None


def _banner(changed: Iterable[Path]) -> str:
    from symvet.write.terminal import printable, short_path

    first, *others = sorted(short_path(str(path)) for path in changed)
    return printable(f"--- {time.strftime('%H:%M:%S')}  {first}{f' and {len(others)} more' * bool(others)} changed ---")


def _stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


class _Files:
    """What the last pass read, and which other sources there were."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.named = [Path(os.path.abspath(path)) for path in paths]
        self.folders = [path for path in self.named if path.is_dir()]
        self.roots = [path if path in self.folders else path.parent for path in self.named]
        self.is_reading = False
        self.opened: dict[Path, Stamp] = {}
        self.present: set[Path] = set()

    def begin(self) -> None:
        self.opened = {path: _stamp(path) for path in self.named if path not in self.folders}
        self.present = set(_sources(self.roots))
        self.is_reading = True

    def audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self.is_reading and isinstance(arguments[0], str | os.PathLike):
            path = Path(os.path.abspath(arguments[0]))
            is_read = not arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if is_read and path not in self.opened and any(_is_within(path, root) for root in self.roots):
                self.opened[path] = _stamp(path)

    def changed(self, for_any: bool) -> set[Path]:
        """A new file counts if a folder was named, or `for_any`: then it may be the one that was missing."""
        found = {path for path, stamp in self.opened.items() if _stamp(path) != stamp}
        return found | (set(_sources(self.roots if for_any else self.folders)) - self.present)

    def wait(self, for_any: bool) -> set[Path]:
        """The files that have changed, as soon as there are some and they have come to rest."""
        from watchfiles import watch as events

        folders = {path.resolve().parent for path in self.opened}.union(self.roots)
        while not (changed := self.changed(for_any)):
            try:
                for _ in events(
                    *filter(Path.is_dir, folders),
                    watch_filter=None,
                    recursive=False,
                    step=_QUIET_MS // 2,
                    debounce=_LOOK_MS,
                    rust_timeout=_LOOK_MS,
                    yield_on_timeout=True,
                ):
                    if self.changed(for_any):
                        break
            except (OSError, RuntimeError):  # a folder has gone, or the system has no watches left
                time.sleep(_LOOK_MS / 1000)
        for _ in range(_LOOK_MS // _QUIET_MS):
            before = list(map(_stamp, changed))
            time.sleep(_QUIET_MS / 1000)
            if list(map(_stamp, changed)) == before:
                break
        return changed


def _is_within(path: Path, root: Path) -> bool:
    """A Python environment in the paper's folder is no part of the paper."""
    return path.is_relative_to(root) and {"__pycache__", "site-packages"}.isdisjoint(path.relative_to(root).parts)


def _sources(roots: Iterable[Path]) -> Iterator[Path]:
    from symvet.document.errors import InputError
    from symvet.read.folders import folders_under

    for root in set(roots):
        folders = [root]
        with suppress(InputError):
            folders.extend(islice(folders_under(root), _MOST_FOLDERS))
        for folder in folders:
            with suppress(OSError):
                yield from (p for p in folder.iterdir() if p.suffix.lower() in _SOURCES and not p.name.startswith("."))
