"""Tells a repair as a colleague would in the margin: what to change, where in the line, and no more of the line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from symvet.document.formulas import Relation
from symvet.document.terms import Add, Big, Call, Definition, Div, Mul, Neg, bare
from symvet.document.tree import Node
from symvet.results.repair import Change, Repair
from symvet.results.result import Report, Result
from symvet.write.phrases import Code, Phrase, Quoted, counted, listed

Path = tuple[int, ...]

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
    given = ("with ", listed(dict.fromkeys(map(_named, best.given))), " put right, ") if best.given else ""
    notes: list[Phrase] = [(given, subject, " if", _condition(best, result))]
    notes += [("or if", _condition(other, result)) for other in others]
    notes += [
        (f"line {later.place.line} carries the slip on, and holds if", _changes(later, "")) for later in best.then
    ]
    if best.breaks:
        notes.append(("the slip is carried further: after this change ", listed(best.breaks), " no longer holds"))
    return notes


def _named(repair: Repair) -> Phrase:
    if repair.definition is not None:
        return Quoted(repair.name, repair.definition(*repair.definition.parameters))
    return "the line before" if repair.target == "line" else f"line {repair.place.line}"


def _condition(repair: Repair, result: Result) -> Phrase:
    """The line is named unless it is the one at which the finding stands."""
    is_first = repair is result.repairs[0]
    if repair.definition is not None:
        return _changes(repair, ("the definition of ", _named(repair)))
    if repair.target in ("left side", "right side"):
        return _changes(repair, f"the {repair.target}")
    if is_first or repair.target == "relation":
        return _changes(repair, "")
    best = result.repairs[0].place
    is_earlier = (repair.place.line, repair.place.column) < (best.line, best.column)
    return _changes(repair, "the line before" if is_earlier else "the line after")


def _changes(repair: Repair, whole: Phrase) -> Phrase:
    """What follows "if". `whole` names the line."""
    first = repair.changes[0]
    old, new = first.before, first.after
    if isinstance(old, Relation) and isinstance(new, Relation) and not first.path and old.children == new.children:
        signs = (first.was, first.now) if repair.target == "relation" else (old.operator, new.operator)
        return " ", Code(signs[0]), " is replaced by ", Code(signs[1])
    if len(first.now) > _SHORT and len(repair.changes) == 1 and (moved := _moved_bracket(old, new)):
        return (", in ", whole, ",") if whole else "", " ", moved
    if len(repair.changes) == 1 and not first.path and first.before == repair.before:
        return " ", whole or "this line", " reads ", Quoted(first.now, first.after)
    groups: dict[tuple[str, ...], list[tuple[str, Change]]] = {}
    for change in repair.changes:
        words, which = _whereabouts(repair, change)
        groups.setdefault(words, []).append((which, change))
    clauses: list[Phrase] = []
    for words, own in groups.items():
        names = [*reversed(words), *([whole] if whole and not clauses else [])]
        where = tuple((" of " * bool(at), name) for at, name in enumerate(names))
        comma = "," if not clauses else ""
        clauses.append(((comma, " in ", where, ", ") if where else " ", _replacements(repair, own)))
    joints = [*[";"] * (len(clauses) - 2), "; and" if clauses[2:] else ", and", ""][-len(clauses) :]
    return tuple(zip(clauses, joints, strict=True))


def _moved_bracket(old: Node, new: Node) -> str:
    """In words, where a function's closing bracket takes in terms or lets them go."""
    was, now = (node.terms if isinstance(node, Add) else (node,) for node in (old, new))
    first, second = (node.operand if isinstance(node, Neg) else node for node in (was[0], now[0]))
    if not (isinstance(first, Call) and isinstance(second, Call) and first.function == second.function):
        return ""
    inside = [bare(call.arguments[0]) for call in (first, second)]
    had, has = (node.terms if isinstance(node, Add) else (node,) for node in inside)
    if (*had, *was[1:]) != (*has, *now[1:]) or had == has:
        return ""
    terms = "term" if abs(len(has) - len(had)) == 1 else counted(abs(len(has) - len(had)), "term")
    moved = f"also encloses the {terms} after it" if len(has) > len(had) else f"closes before its last {terms}"
    return f"the bracket of {first.function} {moved}"


def _replacements(repair: Repair, changes: Sequence[tuple[str, Change]]) -> Phrase:
    signs = [_sign(repair, which, change) for which, change in changes if _is_sign(repair, change)]
    others = {(which, c.before, c.after): c for which, c in changes if not _is_sign(repair, c)}
    old = listed((which, Quoted(change.was, change.before)) for (which, _, _), change in others.items())
    new = listed(Quoted(change.now, change.after) for change in others.values())
    return listed([*signs, *([(old, " are " if len(others) > 1 else " is ", new)] if others else [])])


def _part(root: Node, path: Path) -> Node:
    for position in path:
        root = root.children[position]
    return root


def _is_sign(repair: Repair, change: Change) -> bool:
    is_term = bool(change.path) and isinstance(_part(repair.before, change.path[:-1]), Add)
    pairs = ((change.before, change.after), (change.after, change.before))
    return is_term and any(isinstance(minus, Neg) and minus.operand == plus for minus, plus in pairs)


def _sign(repair: Repair, which: str, change: Change) -> Phrase:
    is_added = isinstance(change.before, Neg) and change.before.operand == change.after
    term = Quoted(change.now, change.after) if is_added else Quoted(change.was, change.before)
    named = (
        (which, term) if len(term.text) <= _SHORT else _word(_part(repair.before, change.path[:-1]), change.path[-1])
    )
    return named, " is added, not subtracted" if is_added else " is subtracted, not added"


def _occurrences(node: Node, wanted: Node, path: Path) -> Iterator[Path]:
    if node == wanted:
        yield path
    elif not isinstance(node, Definition):
        for position, child in enumerate(node.children):
            yield from _occurrences(child, wanted, (*path, position))


def _whereabouts(repair: Repair, change: Change) -> tuple[tuple[str, ...], str]:
    """The parts to name, from the largest, until the change applies throughout. Failing that, which one is meant."""
    root, path = repair.before, change.path
    wanted = change.before
    changed = {other.path for other in repair.changes if (other.before, other.after) == (change.before, change.after)}
    if _is_sign(repair, change) and isinstance(wanted, Neg):
        wanted, path, changed = wanted.operand, (*path, 0), {(*other, 0) for other in changed}
    words: list[str] = []
    is_long = len(repair.text) > 2 * _SHORT
    inside = list(_occurrences(root, wanted, ()))
    for depth in range(len(change.path)):
        if changed.issuperset(inside) and (words or not is_long or len(changed) > 1):
            break
        below = path[: depth + 1]
        if word := _word(_part(root, path[:depth]), path[depth]):
            is_itself = all(not _word(_part(root, path[:at]), path[at]) for at in range(depth + 1, len(path)))
            if len(words) == _MOST_WORDS or (
                is_itself and not isinstance(_part(root, path[:depth]), Div | Big | Relation)
            ):
                break
            words.append(word)
            inside = [found for found in inside if found[: depth + 1] == below]
    is_clear = changed.issuperset(inside) or path not in inside
    return tuple(words), "" if is_clear else f"the {_ordinal(inside.index(path))} "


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
        case Big(operation, indices) if position - len(indices) in (0, 1):
            return f"the {('lower', 'upper')[position - len(indices)]} limit of the {operation}"
    return ""


def _ordinal(position: int) -> str:
    number = position + 1
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return _ORDINALS[position] if position < len(_ORDINALS) else f"{number}{ending}"
