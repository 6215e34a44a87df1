"""The runner that starts no process and no thread, for a browser, a debugger or a profiler."""

from __future__ import annotations

from collections.abc import Callable

from symvet.run.jobs import Call, Candidate, Job
from symvet.run.work import Work


class InProcess:
    """Finds what `Processes` finds. But it looks at the clock only between operations, and does not limit memory."""

    def threads(self, jobs: int | None, spare: int) -> int:
        return 1

    def warm(self, count: int) -> None:
        pass

    def run(
        self, job: Job | Call, deadline: float, confirm: Callable[[Candidate], bool], meanwhile: Callable[[], None]
    ) -> list[object]:
        messages: list[object] = []
        meanwhile()
        Work(messages.append, confirm, deadline).do(job)
        return messages
