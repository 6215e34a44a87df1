"""The grounds on which a relation that does not follow is called a slip, and not a premise or a gap.

It is claimed outright; or it has no unknowns, is called mere algebra or contradicts its context; or it is a near miss.

For a contradiction, at most 6 formulas with the step's names may lie between the two lines. All of a proof that speaks
of a contradiction counts as a case. A whole number from 5 up for a fraction next to it is no slip, nor is a round one,
such as 50000 for 49972.

For a near miss, enough else must agree:
- Some unknown is still free. An edit that only makes a term vanish, or both sides the same, does not count.
- An edited inequality must say just what an earlier one did.
- After a reason in words, a short line is a near miss only by a sign or a coefficient.
- A line that gives a name another value is a second example. Only a changed sign can make it a slip.
- Lines that stand in parallel, as for three countries or two named regimes, are no evidence against each other.
- Only a sign, coefficient or exponent may give values to opaque pieces, and the finding then says so.
- A line that the words draw from Hölder, Jensen, Cauchy-Schwarz or the means is taken for positive terms. The edit must
  make it an equation for a single term.

Lines are at hand if they stand in the same sentence, are cited, or stand in the same section and in no case. A reason
in words is a fact that no formula states, such as "by symmetry". It excuses mere algebra and a contradiction. A bare
0 = 1 ends a proof by contradiction, and is no slip. Nor is an equation after "since", which may have complex roots.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from symvet.argument import customs
from symvet.argument.arrays import sized
from symvet.argument.context import Surroundings
from symvet.argument.conventions import may_be_columns
from symvet.argument.edits import NUMERIC, Edit, first_edits
from symvet.argument.inference import Effort, Outcome, Prover, fails, holds, sketched
from symvet.argument.names import has_unknowns, is_equation, is_name, is_rational, pieces, relation_in, subject
from symvet.argument.parallels import is_parallel
from symvet.argument.premises import Premise
from symvet.argument.recall import Sketch
from symvet.argument.symmetry import holds_if_symmetric, leaves_matrices
from symvet.check.parts import names_in, split
from symvet.check.proportions import is_proportion
from symvet.document.densities import labelled
from symvet.document.formulas import Formula, Logic, Relation
from symvet.document.matrices import has_matrices, is_letter, is_matrix, is_unstated
from symvet.document.moments import Moment, has_moments
from symvet.document.paths import part_at, parts, replaced
from symvet.document.structure import Assumption
from symvet.document.terms import (
    Add,
    Apply,
    Bind,
    Bracket,
    Definition,
    Div,
    Element,
    Mul,
    Neg,
    Number,
    Term,
    Use,
    Var,
    bare,
    term,
)
from symvet.document.tree import Node, walk
from symvet.repair.edits import symbols
from symvet.repair.effort import Spent
from symvet.repair.latex.patches import skeleton
from symvet.repair.matrices import is_call, lost_factor
from symvet.repair.slips import ONE
from symvet.repair.trivial import is_restated, repeats_an_event
from symvet.results.evidence import Sides
from symvet.run.jobs import CHEAP

FEWEST_SYMBOLS = 4
"""In a line that is a near miss. Most slips need one more, and what may be a given twice as many."""

VALUED = ", giving values to the pieces that were not read"
_LONG = 3 * FEWEST_SYMBOLS  # a line that a reason in words is unlikely to leave just one edit from true
_MOST_PROOFS = 3  # of edits that hold at the points
_NEAR = 6  # formulas with its names between a line and what it contradicts
_TOLD = 2  # sentences, the last of which is its own
_ROUNDING = Fraction(1, 25)
_LEAST_ROUNDED = 5  # of the whole numbers that may stand for a fraction near them


@dataclass(frozen=True)
class Evidence:
    """`why` is for the author. The line should follow from `premises`, as it does after `edit`."""

    why: str
    premises: Sequence[Premise] = ()
    edit: Edit | None = None


@dataclass
class Inquest:
    """On a relation that fails at a point where its context holds, as `outcome` has it.

    `sides` are those of its lines that may be at fault, the likelier first.
    """

    around: Surroundings
    outcome: Outcome
    prover: Prover
    sides: Sequence[int]

    def __post_init__(self) -> None:
        self.step, self.stated, self.claim = self.around.step, self.around.stated, self.around.claim
        self.is_drawn = self.around.is_drawn
        formulas = self.claim, *(premise.formula for premise in self.outcome.premises)
        self.is_array = has_matrices(self.claim) or (
            has_matrices(*formulas) and self.outcome.sketch.ask(leaves_matrices, self.claim)
        )
        self.is_doubtful = self.is_array and not self.stated.letters.doubtful.isdisjoint(walk(self.claim))
        self.is_opaque = bool(pieces(self.claim)) or self.is_doubtful or self.outcome.sketch.leaves_pieces(self.claim)

    def evidence(self, has_remedy: Callable[[], bool]) -> Evidence | None:
        """`has_remedy` says whether an independence would make it follow."""
        stated = self.stated
        if any(piece.serial for piece in pieces(self.claim)) or (stated.cue == "mention" and not stated.is_claimed):
            return None
        if stated.is_claimed and not self.is_opaque:
            miss = self.near_miss(has_remedy) if self.is_array else None  # its points can meet equations of matrices
            return Evidence("it is claimed outright", self.outcome.premises, miss.edit if miss else None)
        if self._changes_measure() or self._picks_indices() or self._may_drop_a_term():
            return None
        if not has_unknowns(self.claim):
            return None if self._may_be_absurd() else Evidence("it has no unknowns")
        if miss := self.near_miss(has_remedy):
            return miss
        if self.is_array and not self._says_all():
            return None
        if is_proportion(self.claim):
            return None  # its variable was not declared
        if has_moments(self.claim, *(premise.formula for premise in self.outcome.premises)):
            return None  # words that were not read may say more of the distribution
        is_settled = fails(self.outcome.result) and is_rational(*(p.formula for p in self.outcome.unsketched))
        if self.is_opaque or self.outcome.contested or (self.outcome.unsketched and not is_settled):
            return None
        if self.outcome.unsketched:
            return self._contradiction() if self.is_drawn and not (stated.is_case or stated.has_reason) else None
        if customs.may_mean_more(self.claim, self.step.context, self.around.record.defined):
            return None
        if self.step.is_statement and not stated.unread and self.around.is_self_contained():
            if self._holds_by_custom():
                return None
            return Evidence("the theorem claims it, and all its hypotheses were read", self.outcome.premises)
        if stated.is_ground and not (self.is_drawn or stated.is_case or is_equation(self.claim)):
            if customs.may_be_no_squares(self.claim):
                return None
            found = self._contradiction()  # a new fact may set earlier lines aside, but has to be possible
            return found if found and not found.premises else None
        if stated.has_reason:
            return None
        if (
            stated.cue == "algebra"
            and self._is_one_term_twice()
            and not (stated.unread or self._defines() or has_remedy())
        ):
            if self._holds_by_custom():
                return None
            return Evidence("its sentence calls it mere algebra", self.outcome.premises)
        return self._contradiction() if self.is_drawn and not stated.is_case else None

    def _is_one_term_twice(self) -> bool:
        """Whether its sides can be two forms of one term. What else is expanded may be an equation that words gave."""
        relation = relation_in(self.claim)
        if relation is None or relation.operator != "=":
            return False
        left, right = map(names_in, relation.children)
        known = {node.name for node in walk(relation) if isinstance(node, Definition)}
        known = known.union(*(names_in(premise.formula) for premise in self.outcome.premises))
        is_expanded = [not any(isinstance(node, Bracket) for node in walk(side)) for side in relation.children]
        is_flat = not any(isinstance(node, Bracket | Div | Apply | Bind) for node in walk(relation))
        return bool(left and right) and left ^ right <= known and (bool(known) or (any(is_expanded) and not is_flat))

    def _changes_measure(self) -> bool:
        """Whether one side has a mean under a subscript of which neither the other nor a premise speaks."""

        def subscripts(*roots: Node) -> set[Node | None]:
            means = walk(*roots) if has_moments(*roots) else ()
            return {mean.under for mean in means if isinstance(mean, Moment) and not mean.is_dated} - {None}

        relation, known = relation_in(self.claim), [premise.formula for premise in self.outcome.premises]
        return relation is not None and bool(
            (subscripts(relation.left) ^ subscripts(relation.right)) - subscripts(*known)
        )

    def _may_drop_a_term(self) -> bool:
        """Beside a sum, the sign of proportion may mean "up to an added constant" or "has the sign of"."""
        return is_proportion(self.claim) and any(isinstance(side, Add) for side in self.claim.children)

    def _says_all(self) -> bool:
        """Whether nothing is likely to be known of its matrices that was not read: an entry, a size, a property."""
        nodes = list(walk(self.claim))
        letters = [node for node in nodes if is_letter(node)]
        names = {node.children[0] for node in letters}
        numbers = [n for n in nodes if isinstance(n, Var | Element) and n not in names and not is_unstated(n)]
        is_plain = all(
            isinstance(n, Var) and n.name.isalpha() and n.kind == "real" for n in numbers if n not in walk(*letters)
        )
        is_plain &= not any(is_call(node, "trace", "det", "rank") for node in nodes) and is_equation(self.claim)
        is_plain &= not any(str(n).startswith(tuple(map(str, names))) for n in numbers)
        is_plain &= not may_be_columns(self.claim)
        return not letters or (is_plain and not self.stated.letters.others and not self._holds_if_symmetric())

    def _may_be_special(self, edit: Edit) -> bool:
        """Whether the words may say that matrices commute, or the like. That explains no shapes that do not fit.

        Nor does it explain an inverse that is left out, or a number, but for the power of a matrix and the sign of an
        inner product.
        """
        path, new = edit.slip.changes[0]
        if edit.kind == "factor" and is_call(lost_factor(part_at(self.claim, path), new), "inverse"):
            return False
        others, relation = self.stated.letters.others, relation_in(self.claim)
        if edit.kind == "sign":
            is_of_vectors = "perpendicular" in others and is_matrix(new)
            return is_of_vectors and relation is not None and not any(map(is_matrix, relation.children))
        around = (part_at(self.claim, path[:depth]) for depth in range(max(len(path) - 1, 0), len(path) + 1))
        if edit.kind in NUMERIC and not any(is_call(node, "matpow") for node in (new, *around)):
            return False
        return ("special" in others or may_be_columns(self.claim)) and sized(self.claim) is not None

    def _holds_if_symmetric(self) -> bool:
        """Authors leave unsaid that the matrix of a quadratic form is, unless they transpose it somewhere."""
        letters = self.stated.letters
        turned = None if "symmetric" in letters.others else tuple(sorted(letters.turned, key=str))
        return self.outcome.sketch.ask(holds_if_symmetric, self.claim, turned)

    def _holds_by_custom(self) -> bool:
        if self.is_array and self._holds_if_symmetric():
            return True
        context = self.step.context
        added = [Assumption(f"custom {at}", own) for at, own in enumerate(customs.unsaid(self.claim, context))]
        step = replace(self.step, context=replace(context, assumptions=(*context.assumptions, *added)))
        if not added:
            return False
        alone = self.prover.bare(step, CHEAP)
        is_seen = not alone.fails and bool(alone.sketch.holds(self.claim))
        return is_seen or self.prover.follows(step, self.outcome.premises) is not None

    def _picks_indices(self) -> bool:
        """In "the terms with j = l = 1", a relation between indices picks some of their values, and claims nothing."""
        relation = relation_in(self.claim)
        if relation is None or relation is self.claim or has_unknowns(relation):
            return False
        return self.stated.is_inline or any(isinstance(bare(side), Var) for side in (relation.left, relation.right))

    def _may_be_absurd(self) -> bool:
        """A proof by contradiction ends in a false relation between numbers."""
        stated = self.stated
        if stated.is_case and stated.cue == "hence" and not (stated.link or is_equation(self.claim)):
            return True
        return symbols(self.claim) <= 2 and (stated.is_case or stated.is_inline or stated.cue in ("hence", "giving"))

    def _defines(self) -> bool:
        return self.stated.link == 0 and subject(self.claim) is not None and not self.outcome.premises

    # A contradiction

    def _contradiction(self) -> Evidence | None:
        claim, sketch, unsketched = self.claim, self.outcome.sketch, self.outcome.unsketched
        if isinstance(claim, Relation) and claim.operator == "=":
            may_hold = len(sketch.signs(Add((claim.left, Neg(claim.right))))) != 1
        else:
            may_hold = sketch.may_hold(claim)
        if may_hold and not (unsketched and subject(claim) is not None):
            return None
        denial = replace(self.step, claim=Logic("not", (claim,)))
        effort = Effort(CHEAP, is_long_shot=True, wants_point=False) if may_hold else Effort()
        result, used = self.prover.under(denial, [*self.outcome.premises, *unsketched], effort)
        if not holds(result) or pieces(*(premise.formula for premise in used)) or self._gives_again(used):
            return None
        if all(self._is_at_hand(premise, _NEAR) and not is_parallel(self.around, premise) for premise in used):
            return Evidence("it contradicts the lines before it" if used else "it is false for all values", used)
        return None

    def _is_at_hand(self, premise: Premise, reach: int | None = None) -> bool:
        """Whether `premise` surely belongs to the same example as the step, and to no other case."""
        stated, other = self.stated, premise.stated
        if other.sentence == stated.sentence or other.place in stated.cites:
            return True
        is_near = reach is None or self.around.between(other) <= reach
        return is_near and not other.is_case and (other.section == stated.section or self.step.is_statement)

    def _gives_again(self, used: Sequence[Premise]) -> bool:
        """Whether the step gives a name another value than it had, as a second example does."""
        name = subject(self.claim) if self.stated.link == 0 else None
        if isinstance(name, Use):
            return not has_unknowns(name.definition.body) or not used
        return name is not None and any(premise.subject == name for premise in used) and len(used) == 1

    # A near miss

    def near_miss(self, has_remedy: Callable[[], bool]) -> Evidence | None:
        with suppress(Spent):
            for miss in self._near_misses():
                if miss.edit is not None and (miss.edit.kind == "sign" or not has_remedy()):
                    return None if self._holds_by_custom() else miss
        return None

    def _near_misses(self) -> Iterator[Evidence]:
        """Those of an identity come first, since premises that are put in may hide them."""
        if symbols(self.claim) >= FEWEST_SYMBOLS - 1:
            if is_equation(self.claim) and self.outcome.sketch.has_solved(self.claim):
                with suppress(Spent):
                    yield from self._misses(self.prover.bare(self.step).sketch, (), None)
            yield from self._of_a_classical_inequality()
            yield from self._misses(self.outcome.sketch, self.outcome.premises, self._boundary())

    def _of_a_classical_inequality(self) -> Iterator[Evidence]:
        """That holds for all positive terms, whatever else is known of them, and is an equation for a single term."""
        is_general = self.stated.is_classical and not self.stated.has_property
        bounds = list(customs.positive_terms(self.claim)) if is_general else []
        positive = [Premise(self.stated, bound, is_instance=True, name=f"{bound.body}") for bound in bounds]
        claim, start = self.claim, Sketch.free(self.step.context)
        sketch = sketched(start, claim, positive) if positive and isinstance(bounds[0].last, Var) else None
        if sketch is None or not isinstance(claim, Relation):
            return
        single, met = sketch.fixing(bounds[0].last, bounds[0].first), Relation(claim.left, "=", claim.right)
        if single.holds(met) is False:
            found = single.ask(first_edits, met, self.sides, [], single)[0]
            own = (replace(edit, mended=replaced(claim, edit.slip.changes)) for edit in found if edit.kind in NUMERIC)
            yield from (replace(miss, premises=positive) for miss in self._proved(own, sketch, positive, single))

    def _misses(self, sketch: Sketch, premises: Sequence[Premise], boundary: Sketch | None) -> Iterator[Evidence]:
        nearby = [premise.formula for premise in premises]
        passing, is_spent = sketch.ask(first_edits, self.claim, self.sides, nearby, boundary or sketch)
        yield from self._proved(passing, sketch, premises, boundary)
        if is_spent:
            raise Spent

    def _proved(
        self, passing: Iterable[Edit], sketch: Sketch, premises: Sequence[Premise], boundary: Sketch | None
    ) -> Iterator[Evidence]:
        proofs = _MOST_PROOFS
        for edit in passing:
            if not (self._is_likely(edit) and sketch.holds(edit.mended)):
                continue
            if edit.kind != "direction" and (not self._is_tight(edit.mended, boundary) or self._collapses(edit)):
                continue
            mended = replace(self.step, claim=edit.mended)
            found = self.prover.follows(mended, premises)
            if found is None and (sources := _sources(premises)) != list(premises):
                found = self.prover.follows(mended, sources)
            if found is not None and self._is_no_chance(edit, found.premises):
                unread = pieces(self.claim, *(premise.formula for premise in found.premises))
                valued = VALUED * bool(unread)
                yield Evidence(f"it is one {edit.kind} away from a line that follows{valued}", found.premises, edit)
            if not (proofs := proofs - 1):
                return

    def _boundary(self) -> Sketch | None:
        """For an inequality: the points at which the nearest inequality before it, with its names, is an equation."""
        relation, premises = relation_in(self.claim), self.outcome.premises
        if relation is None or relation.operator in ("=", "propto"):
            return None
        orders = (p for p in premises if isinstance(p.formula, Relation) and p.formula.operator not in ("=", "!="))
        found = next((p for p in orders if symbols(p.formula) >= FEWEST_SYMBOLS), None)
        if found is None or not isinstance(found.formula, Relation):
            return None
        met = replace(found, formula=Relation(found.formula.left, "=", found.formula.right))
        equations = [p for p in premises if (own := relation_in(p.formula)) is not None and own.operator == "="]
        return sketched(Sketch.free(self.step.context), self.claim, [*equations, met])

    def _is_tight(self, mended: Formula, boundary: Sketch | None) -> bool:
        """Many edits make an inequality weak enough to be true. One counts if it gives just what was known."""
        relation = relation_in(mended)
        if relation is None or relation.operator in ("=", "propto"):
            return True
        if relation is not mended:
            return False
        own, free = relation.left - Bracket(relation.right), Sketch.free(self.step.context)
        for known in (p.formula for p in self.outcome.premises if isinstance(p.formula, Relation)):
            ends = (known.left, known.right) if known.operator[0] == relation.operator[0] else (known.right, known.left)
            if known.operator[0] in "<>" and free.holds(Relation(own, "=", ends[0] - Bracket(ends[1]))):
                return True
        return boundary is not None and bool(boundary.holds(Relation(relation.left, "=", relation.right)))

    def _collapses(self, edit: Edit) -> bool:
        """Whether the edit only makes something cancel, as any condition can be made to: 0 = p - q into 0 = p - p."""
        if edit.kind == "sign" and self.stated.link and not edit.is_in_a_piece:
            return False
        free = Sketch.free(self.step.context)
        outers = {path[:depth] for path in edit.slip.paths for depth in range(1, len(path) + 1)}
        pairs = ((part_at(self.claim, path), part_at(edit.mended, path)) for path in outers)
        terms = ((old, new) for old, new in pairs if isinstance(old, Term) and isinstance(new, Term))
        if edit.kind == "sign":
            return any(free.signs(new) == {0} != free.signs(old) for old, new in terms)
        return any(free.varies(old) and not free.varies(new) for old, new in terms)

    def _is_likely(self, edit: Edit) -> bool:
        stated, size = self.stated, symbols(self.claim)
        if edit.kind == "direction":
            return not (self.is_opaque or stated.is_case or stated.has_reason) and (self.is_drawn or not stated.cue)
        if self.is_array and ((self.is_doubtful and edit.kind not in NUMERIC) or self._may_be_special(edit)):
            return False
        if customs.changes_a_group(self.claim, edit.slip.paths):
            return False
        if _may_be_a_symmetry(self.claim, edit) and not self._is_undone(edit):
            return False
        if has_moments(self.claim) and not self.is_array and self._may_have_a_property(edit):
            return False
        if size < FEWEST_SYMBOLS - (self.is_drawn and edit.kind == "sign"):
            return False
        if stated.has_reason and edit.kind not in ("sign", "coefficient") and size < _LONG:
            return False
        if repeats_an_event(self.claim, edit.mended) or self._is_a_value(edit):
            return False
        if edit.kind == "bracket" and (stated.has_reason or _ones(edit.mended) > _ones(self.claim)):
            return False
        if is_restated(edit.mended):  # f(-x) = f(x), or an independence
            return edit.kind == "sign" and bool(stated.link) and not (stated.has_reason and has_moments(self.claim))
        return edit.kind == "sign" or not self.outcome.contested

    def _may_have_a_property(self, edit: Edit) -> bool:
        """Whether the words may say more of a distribution. Only one that is known for that explains a sign."""
        stated = self.stated
        if stated.link and symbols(self.claim) >= _LONG:
            return False
        return stated.has_property or (edit.kind != "sign" and not stated.is_read(_TOLD))

    def _is_undone(self, edit: Edit) -> bool:
        """Whether the next link of its chain fails too, and holds after `edit`. Nobody uses a symmetry to no end."""
        after, mended = self.around.next_link(), edit.mended
        if after is None or self.stated.has_reason or not isinstance(mended, Relation):
            return False
        sketch = self.outcome.sketch
        return sketch.holds(after) is False and bool(sketch.holds(Relation(mended.right, "=", after.right)))

    def _is_a_value(self, edit: Edit) -> bool:
        """Whether one side is a mere number, which a new example may change, and some edit will always fit."""
        relation = relation_in(self.claim)
        sides = enumerate(relation.children if relation is not None else ())
        numeric = [at for at, side in sides if not has_unknowns(side) and side != Number("0")]
        return bool(numeric) and (bool(pieces(self.claim)) or (edit.side in numeric and edit.kind != "sign"))

    def _is_no_chance(self, edit: Edit, used: Sequence[Premise]) -> bool:
        stated, size = self.stated, symbols(self.claim)
        if edit.kind not in NUMERIC and pieces(*(premise.formula for premise in used)):
            return False
        if any(is_parallel(self.around, premise) for premise in used):
            return False
        is_definition = stated.cue == "giving" and not self.is_drawn and subject(self.claim) is not None
        if is_definition and edit.kind in ("letter", "index"):
            return False  # definitions that stand side by side differ in just those
        if edit.kind == "direction":
            is_meant = not self.is_drawn if used else self._is_a_squeeze()
            return not is_meant and size > 2 and all(self._is_at_hand(p, _NEAR) for p in used)
        if stated.is_case and not stated.link and any(self._is_its_other_case(premise) for premise in used):
            return False
        is_next_row = self.is_drawn and edit.kind == "sign" and all(p.stated.group == stated.group for p in used)
        if stated.has_reason and used and not (stated.link or is_next_row) and size < 2 * FEWEST_SYMBOLS:
            return False
        if self._restates(edit, used) and not self.step.is_statement:
            is_apart = not any(p.stated.group == stated.group or not self._is_at_hand(p) for p in used)
            is_beside = any(p.stated.position.order + 1 == stated.position.order for p in used)  # as a second case is
            is_meant = self.is_drawn or (size > FEWEST_SYMBOLS + 1 and not is_beside)
            return edit.kind == "sign" and is_apart and is_meant and not stated.is_case
        if edit.kind == "sign":
            return self.is_drawn or bool(used) or not stated.cue or size >= 2 * FEWEST_SYMBOLS
        if not self.is_drawn and stated.cue and not used and size < 2 * FEWEST_SYMBOLS:
            return False
        is_next = any(p.stated.group == stated.group or not self.around.between(p.stated) for p in used)
        if size == FEWEST_SYMBOLS and not (is_next and edit.kind in NUMERIC and stated.cue in ("", "hence")):
            return False
        connected = split(Logic("and", (self.claim, *(premise.formula for premise in used))), self.step.context)[0]
        sketch = sketched(Sketch.of(connected), self.claim, used)
        names = (node for node in walk(edit.mended) if is_name(node) or is_letter(node))
        is_general = sketch is not None and any(sketch.varies(name) for name in names)
        ends = relation.children if (relation := relation_in(edit.mended)) is edit.mended else ()
        if sketch is not None and ends and all(has_unknowns(end) and sketch.signs(term(end)) == {0} for end in ends):
            return False
        return is_general and all(self._is_at_hand(premise) for premise in used)

    def _is_a_squeeze(self) -> bool:
        """Whether it holds only as an equation, and the next line draws one, as x = y is from (x - y)^2 <= 0."""
        relation, stated = relation_in(self.claim), self.stated
        later = (own for name in stated.names for own in self.around.record.naming[name])
        drawn = (own for own in later if own.position.order == stated.position.order + 1 and own.names <= stated.names)
        is_weak = relation is not None and relation.operator in ("<=", ">=")
        return is_weak and any(own.formula is not None and is_equation(own.formula) for own in drawn)

    def _is_its_other_case(self, premise: Premise) -> bool:
        """Whether `premise` says what the same left side is in another case."""
        other, own = relation_in(premise.formula), relation_in(self.claim)
        is_apart = premise.stated.is_case and premise.stated.position.order != self.stated.position.order
        return is_apart and other is not None and own is not None and other.left == own.left

    def _restates(self, edit: Edit, used: Sequence[Premise]) -> bool:
        """Whether the mended line only says again what one line said, so that the line may be a new given."""
        if self.stated.link or len(used) != 1:
            return isinstance(subject(self.claim), Use) and not used and not self.stated.link
        name, (other,) = subject(self.claim), used
        is_given_again = name is not None and other.subject == name and other.stated.group != self.stated.group
        return is_given_again or skeleton(edit.mended) == skeleton(other.formula)


def _sources(premises: Sequence[Premise]) -> list[Premise]:
    """The lines that `premises` were drawn from, in their place. Those are often easier to prove from."""
    roots = (sorted(premise.roots, key=lambda root: root.order, reverse=True) for premise in premises)
    return list(dict.fromkeys(root for own in roots for root in own if root.standing == "given"))


def _may_be_a_symmetry(claim: Formula, edit: Edit) -> bool:
    """Whether it changes a random variable within a probability, where -Z may have the distribution of Z."""
    places = (
        (part_at(claim, path[:depth]), part_at(claim, path)) for path in edit.slip.paths for depth in range(len(path))
    )
    within = [(piece, part) for piece, part in places if labelled(piece, "relation")]
    if not within:
        return False
    from symvet.theories.densities.relations import are_random

    return any(are_random(piece, term(part)) for piece, part in within)


def _ones(claim: Formula) -> int:
    """How many factors are a mere 1, as in (1 + a)(1) + b, which nobody meant to write."""
    return sum(bare(own) == ONE for _, node in parts(claim) if isinstance(node, Mul) for own in node.factors)


def may_be_rounded(sides: Sides | None, link: int, *formulas: Node) -> bool:
    """Whether the two sides are as near as decimals that were rounded on the way would leave them."""
    digits = [node.digits for node in walk(*formulas) if isinstance(node, Number) and "." in node.digits]
    if sides is None or not isinstance(sides.relation, Relation) or sides.relation.operator not in ("=", "~="):
        return False
    if not has_unknowns(sides.relation):
        ends = [bare(side) for side in (sides.relation.left, sides.relation.right)]
        inner = [n.digits for end in ends if end.children for n in walk(end) if isinstance(n, Number)]
        digits = [found for found in inner if "." in found and len(found.replace(".", "").lstrip("0")) > 1] * bool(link)
    with suppress(ValueError, TypeError):
        left, right = (Fraction(str(value).removesuffix("...")) for value in (sides.left, sides.right))
        is_near, last = abs(left - right) <= _ROUNDING * max(abs(left), abs(right)), bare(sides.relation.right)
        if isinstance(last, Number) and last.digits.isdecimal() and not has_unknowns(sides.relation):
            unit = 10 ** (len(last.digits) - len(last.digits.rstrip("0")))
            if (right >= _LEAST_ROUNDED and abs(left - right) < 1) or (is_near and 2 * abs(left - right) < unit > 10):
                return True
        return bool(digits) and is_near
    return False
