"""Tells a repair as a colleague would in the margin: what to change, where in the line, and no more of the line."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from symvet.document.errors import Place
from symvet.document.formulas import Relation
from symvet.document.paths import Path, part_at, parts
from symvet.document.structure import Chain
from symvet.document.terms import Add, Apply, Bind, Div, Mul, Neg, bare, unsigned
from symvet.document.tree import Node
from symvet.results.repair import Change, Repair
from symvet.results.result import Report, Result
from symvet.write.phrases import Code, Phrase, Quoted, counted, line_names, listed

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SHORT = 60  # characters of a line or term that is quoted whole
_MOST_WORDS = 3  # in "the first factor of the second term of the numerator"


def blamed_definitions(report: Report) -> list[tuple[Repair, list[Result]]]:
    """Each repair to a definition, with the steps that it mends. It is one finding."""
    found: dict[Repair, list[Result]] = {}
    for result in report.results:
        if result.repairs and result.repairs[0].definition is not None:
            found.setdefault(result.repairs[0], []).append(result)
    return list(found.items())


def repair_notes(result: Result) -> list[Phrase]:
    if not result.repairs:
        return []
    best, *others = result.repairs
    count = len(best.mends)
    subject = "the step holds" if count < 2 else "both steps hold" if count == 2 else f"all {count} steps hold"
    apart = _resumed_lines(result)
    earlier = dict.fromkeys(_name(other, best, apart) for other in best.given)
    given = ("with ", listed(earlier), " put right, ") if earlier else ()
    notes: list[Phrase] = [(*given, subject, " if", _changes(best, _whole(best, best, apart)))]
    notes += [("or if", _changes(other, _whole(other, best, apart))) for other in others]
    for later in best.then:
        notes.append((f"line {later.place.line} carries the slip on, and holds if", _changes(later, "")))
    if best.breaks:
        notes.append(("the slip is carried further: after this change ", listed(best.breaks), " no longer holds"))
    return notes


def _resumed_lines(result: Result) -> Collection[Place]:
    """The lines of the earlier displays that the chain of a step resumes."""
    found, chain = set[Place](), result.step.block
    while isinstance(chain, Chain) and chain.resumes is not None:
        chain = chain.resumes
        found.update(line.place for line in chain.lines)
    return found


def _name(repair: Repair, best: Repair, apart: Collection[Place]) -> Phrase:
    """What `repair` changes, as seen from `best`. A line in another display has its number."""
    if repair.definition is not None:
        return Quoted(repair.name, repair.definition(*repair.definition.parameters))
    if best.definition is not None or (repair.place in apart) != (best.place in apart):
        return line_names([repair.place], best.place)
    is_earlier = (repair.place.line, repair.place.column) < (best.place.line, best.place.column)
    return "the relation" if repair.target == "relation" else "the line before" if is_earlier else "the line after"


def _whole(repair: Repair, best: Repair, apart: Collection[Place]) -> Phrase:
    """The line needs no name if it is the one at which the finding stands."""
    if repair.definition is not None:
        return "the definition of ", _name(repair, best, apart)
    if repair.target in ("left side", "right side"):
        return f"the {repair.target}"
    if repair.place == best.place:
        return ""
    return "this line" if best.target == "relation" and repair.place not in apart else _name(repair, best, apart)


def _within(names: Sequence[Phrase]) -> Phrase:
    """`in the numerator of the right side, `. The smallest part comes first."""
    preposition = " on " if names[0] in ("the left side", "the right side") else " in "
    return preposition, tuple((" of " * bool(at), name) for at, name in enumerate(names)), ","


def _changes(repair: Repair, whole: Phrase) -> Phrase:
    """What follows "if". `whole` names the line."""
    first, *others = repair.changes
    old, new = first.before, first.after
    opening = (",", _within([whole])) if whole else ""
    if repair.target == "relation":
        return " ", Code(first.was), " is replaced by ", Code(first.now)
    if len(first.now) > _SHORT and not others:
        if isinstance(old, Relation) and isinstance(new, Relation) and old.children == new.children:
            return opening, " ", Code(old.operator), " is replaced by ", Code(new.operator)
        if not first.path and (moved := _moved_bracket(old, new)):
            return opening, " ", moved
    if old == repair.before and first.kind == "replaced":
        return " ", whole or "this line", " reads ", Quoted(first.now, new)
    groups: dict[tuple[str, ...], list[tuple[str, Change]]] = {}
    for change in repair.changes:
        words, which = _whereabouts(repair, change)
        groups.setdefault(words, []).append((which, change))
    clauses: list[Phrase] = []
    for words, own in groups.items():
        names = [*reversed(words), *([whole] if whole and len(groups) == 1 else [])]
        comma = "," * (bool(names) and not clauses and not (whole and len(groups) > 1))
        clauses.append((comma, _within(names) if names else "", " ", _replacements(repair, own)))
    joints = [*[";"] * (len(clauses) - 2), "; and" if clauses[2:] else ", and", ""][-len(clauses) :]
    return opening if len(groups) > 1 else "", tuple(zip(clauses, joints, strict=True))


def _moved_bracket(old: Node, new: Node) -> str:
    """In words, where a function's closing bracket takes in terms or lets them go."""
    was, now = (node.terms if isinstance(node, Add) else (node,) for node in (old, new))
    first, second = unsigned(was[0]), unsigned(now[0])
    if not (isinstance(first, Apply) and isinstance(second, Apply) and first.function == second.function):
        return ""
    inside = [bare(call.arguments[0]) for call in (first, second)]
    had, has = (node.terms if isinstance(node, Add) else (node,) for node in inside)
    if (*had, *was[1:]) != (*has, *now[1:]) or had == has:
        return ""
    terms = "term" if abs(len(has) - len(had)) == 1 else counted(abs(len(has) - len(had)), "term")
    moved = f"also encloses the {terms} after it" if len(has) > len(had) else f"closes before its last {terms}"
    return f"the bracket of {first.function} {moved}"


def _replacements(repair: Repair, changes: Sequence[tuple[str, Change]]) -> Phrase:
    told: list[Phrase] = []
    swaps: dict[tuple[str, Node, Node], Change] = {}
    for which, change in changes:
        if change.kind == "left out":
            told.append(
                (_member(repair, which, change.path, Quoted(change.was, unsigned(change.before))), " is left out")
            )
        elif change.kind != "replaced":
            added = Quoted(change.now, unsigned(change.after))
            how = " is subtracted" if isinstance(change.after, Neg) else " is added"
            told.append((added, how) if change.kind == "term" else ("there is a further factor ", added))
        elif _is_sign(repair, change):
            told.append(_sign(repair, which, change))
        else:
            swaps[which, change.before, change.after] = change
    if swaps:
        old = listed((which, Quoted(change.was, change.before)) for (which, _, _), change in swaps.items())
        new = listed(Quoted(change.now, change.after) for change in swaps.values())
        told.append((old, " are " if len(swaps) > 1 else " is ", new))
    return listed(dict.fromkeys(told), last=", and ")


def _member(repair: Repair, which: str, path: Path, quoted: Quoted) -> Phrase:
    """A term or factor by its text, or if that is long by its position."""
    return (which, quoted) if len(quoted.text) <= _SHORT else _word(part_at(repair.before, path[:-1]), path[-1])


def _is_sign(repair: Repair, change: Change) -> bool:
    is_term = bool(change.path) and isinstance(part_at(repair.before, change.path[:-1]), Add)
    pairs = ((change.before, change.after), (change.after, change.before))
    return (
        is_term
        and change.kind == "replaced"
        and any(isinstance(minus, Neg) and minus.operand == plus for minus, plus in pairs)
    )


def _sign(repair: Repair, which: str, change: Change) -> Phrase:
    is_added = isinstance(change.before, Neg) and change.before.operand == change.after
    term = Quoted(change.now, change.after) if is_added else Quoted(change.was, change.before)
    how = " is added, not subtracted" if is_added else " is subtracted, not added"
    return _member(repair, which, change.path, term), how


def _whereabouts(repair: Repair, change: Change) -> tuple[tuple[str, ...], str]:
    """The parts to name, from the largest, until the change applies throughout. Failing that, which one is meant."""
    root, path = repair.before, change.path
    wanted = change.before
    changed = {other.path for other in repair.changes if (other.before, other.after) == (change.before, change.after)}
    if (change.kind == "left out" or _is_sign(repair, change)) and isinstance(wanted, Neg):
        wanted, path, changed = wanted.operand, (*path, 0), {(*other, 0) for other in changed}
    if path and isinstance(big := part_at(root, path[:-1]), Bind) and path[-1] - len(big.indices) in (0, 1):
        which = f"the {('lower', 'upper')[path[-1] - len(big.indices)]} limit "
        path, changed = path[:-1], {other[:-1] for other in changed}
        inside = [at for at, part in parts(root) if isinstance(part, Bind)]
    else:
        which, inside = "", [at for at, part in parts(root) if part == wanted]
    names = [_word(part_at(root, path[:depth]), position) for depth, position in enumerate(path)]
    words: list[str] = []
    if change.kind in ("term", "factor"):  # nothing is quoted, so the part is named in full
        return tuple(filter(None, names)), ""
    is_long = len(repair.text) > 2 * _SHORT
    for depth, word in enumerate(names):
        if changed.issuperset(inside) and (words or not is_long or len(changed) > 1):
            break
        is_itself = not which and not any(names[depth + 1 :]) and isinstance(part_at(root, path[:depth]), Add | Mul)
        if word and (len(words) == _MOST_WORDS or is_itself):
            break
        words += [word] * bool(word)
        inside = [found for found in inside if found[: depth + 1] == path[: depth + 1]] if word else inside
    is_clear = changed.issuperset(inside) or path not in inside
    return tuple(words), which or ("" if is_clear else f"the {_ordinal(inside.index(path))} ")


def _word(parent: Node, position: int) -> str:
    match parent:
        case Add(terms):
            cores = (bare(term.operand if isinstance(term, Neg) else term) for term in terms)
            return f"the {_ordinal(position)} {'product' if all(isinstance(core, Mul) for core in cores) else 'term'}"
        case Mul():
            return f"the {_ordinal(position)} factor"
        case Div():
            return "the denominator" if position else "the numerator"
        case Relation():
            return "the right side" if position else "the left side"
    return ""


def _ordinal(position: int) -> str:
    number = position + 1
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return _ORDINALS[position] if position < len(_ORDINALS) else f"{number}{ending}"
