"""How results show themselves: briefly at a prompt, and typeset in a notebook."""

from __future__ import annotations


class Displayed:
    """A dataclass that inherits this needs `repr=False`. The writer is loaded only when something is shown."""

    def __repr__(self) -> str:
        from symvet.write.notebook import brief

        return brief(self)

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        from symvet.write.notebook import bundle

        return bundle(self)
