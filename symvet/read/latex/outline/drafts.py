"""Carries the atoms of a paper's formulas over from one draft to the next, with all that is known of their shapes.

An edit moves what follows it, so each atom that was made of a file is moved in place, whoever made it. That spoils
the document of the earlier draft for `reread`, `typescript` and `manuscript`, so only an editor's server asks for it.
What a formula means is worked out again each time, since a word anywhere in the paper may change that.
"""

from __future__ import annotations

from collections.abc import Sequence

from symvet.document.reading import changed_part
from symvet.read.latex.layout.atoms import Atoms
from symvet.read.latex.layout.typesetting import atomise
from symvet.read.latex.source.lazy import forget_atoms
from symvet.read.latex.source.tokens import Source, Token

_MOST_WASTE = 4  # times the atoms of one draft that may be made before those of earlier drafts are let go
_MOST_READINGS = 100  # and readings, since even one atom that is left behind holds the whole text of its draft


class Drafts:
    """Pass the same one to each reading of a paper."""

    def __init__(self) -> None:
        self._files: dict[str, _File] = {}
        self._allowed = self._readings = 0

    def begin(self) -> None:
        """A first reading also lets go of what is known of the atoms of papers that have been closed."""
        made = sum(file.made for file in self._files.values())
        self._allowed = self._allowed or _MOST_WASTE * made
        if made > self._allowed or self._readings in (0, _MOST_READINGS):
            self._files, self._allowed, self._readings = {}, 0, 0
            forget_atoms()
        self._readings += 1

    def atomise(self, tokens: Sequence[Token]) -> Atoms:
        source = tokens[0].source
        if [token for token in tokens if token.source is not source]:
            return atomise(tokens)
        file = self._files.get(source.file) or self._files.setdefault(source.file, _File(source))
        if file.source is not source:
            file.follow(source)
        return file.atomise(tokens)


class _File:
    """Each formula is filed under the offsets of its ends, with its tokens as they stand from its start."""

    def __init__(self, source: Source) -> None:
        self.source, source.atoms = source, []
        self._dropped = 0
        self._earlier: dict[tuple[int, int], tuple[object, Atoms]] = {}
        self._latest: dict[tuple[int, int], tuple[object, Atoms]] = {}

    @property
    def made(self) -> int:
        return self._dropped + len(self.source.atoms or ())

    def follow(self, source: Source) -> None:
        head, tail = changed_part(self.source.saved, source.saved)
        shift, atoms = len(source.saved) - len(self.source.saved), self.source.atoms or []
        source.atoms = [atom for atom in atoms if not head <= atom.start <= tail]
        for atom in source.atoms:
            atom.source = source
            if atom.start > tail:
                atom.start, atom.end = atom.start + shift, atom.end + shift
                atom.sup_start += shift if atom.sup_start else 0
        self._dropped += len(atoms) - len(source.atoms)
        self._earlier = {ends: kept for ends, kept in self._latest.items() if ends[1] < head}
        self._earlier |= {(a + shift, b + shift): kept for (a, b), kept in self._latest.items() if a > tail}
        self.source.atoms = None
        self.source, self._latest = source, {}

    def atomise(self, tokens: Sequence[Token]) -> Atoms:
        """An edit elsewhere may change the tokens of a formula, through a macro or by making it part of a comment."""
        first, last = min([token.start for token in tokens]), max([token.end for token in tokens])
        written = [(kind, text, a - first, b - first, spaced, depth) for kind, text, _, a, b, spaced, depth in tokens]
        was, atoms = self._earlier.pop((first, last), (None, ()))
        if was != written:
            atoms = atomise(tokens)
        self._latest[first, last] = written, atoms
        return atoms
