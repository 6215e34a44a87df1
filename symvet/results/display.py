"""How results show themselves: briefly at a prompt, and typeset in a notebook."""

from __future__ import annotations

from symvet import hooks


class Displayed:
    """A dataclass that inherits this needs `repr=False`. The writer is loaded only when something is shown."""

    def __repr__(self) -> str:
        return hooks.brief(self)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        return hooks.bundle(self)
