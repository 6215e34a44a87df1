"""The base of every expression: a SymPy node that never simplifies.

`x/x` stays a quotient under `subs`, `xreplace` and pickling, because nodes are built with `Expr.__new__` and
SymPy's own `Add` and `Mul` never hold them. Subclasses declare their fields as annotations, like dataclasses,
and are taken apart with `match`.

Nodes that are written alike are one object. So to hash or compare one costs nothing, and what is known of it is kept.
"""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, Self, TypeVar, cast, dataclass_transform
from weakref import WeakValueDictionary

import sympy

from symvet import hooks
from symvet.document.errors import InputError

N = TypeVar("N", bound="Node")

_living: WeakValueDictionary[tuple[type, tuple[Any, ...]], Any] = WeakValueDictionary()
_MAKING = threading.RLock()
_MOST_KEPT = 2_000  # nodes in a walk that is remembered


@dataclass_transform(eq_default=False)
class Node(sympy.Expr):  # type: ignore[misc]
    """An immutable tree node. Equality is sameness of the written form, not of value."""

    __match_args__: ClassVar[tuple[str, ...]]
    _op_priority: ClassVar[float] = 100.0
    is_commutative: ClassVar[bool] = True
    is_number: ClassVar[bool] = False
    is_named: ClassVar[bool] = False

    if TYPE_CHECKING:

        @property
        def children(self) -> tuple[Node, ...]: ...

    def __init_subclass__(cls) -> None:
        cls.__match_args__ = tuple(inspect.get_annotations(cls))  # type: ignore[misc]
        super().__init_subclass__()

    def __new__(cls, *fields: Any, **named: Any) -> Self:
        names = cls.__match_args__
        if named or len(fields) != len(names):
            fields += tuple([named.pop(n) if n in named else getattr(cls, n) for n in names[len(fields) :]])
            if named or len(fields) != len(names):
                raise TypeError(f"{cls.__name__} takes {', '.join(names)}")
        node: Self | None = _living.get(key := (cls, fields))
        if node is None:
            children: list[Node] = []
            for field in fields:
                if isinstance(field, Node):
                    children.append(field)
                elif isinstance(field, tuple):
                    children += field
            made = sympy.Basic.__new__(cls, *children)
            made.__dict__.update(zip(names, fields, strict=True), _fields=fields, children=made._args)
            with _MAKING:
                return cast(Self, _living.setdefault(key, made))
        return node

    @property
    def extent(self) -> tuple[int, int]:
        """The depth of this tree, and how many nodes it has when written out with its definitions left as names."""
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            if "_extent" in node.__dict__:
                continue
            if fresh := [child for child in node._args if "_extent" not in child.__dict__]:
                pending += (node, *fresh)
            else:
                below = [child._extent for child in node._args]
                depth = 1 + max((depth for depth, _ in below), default=0)
                node.__dict__["_extent"] = depth, 1 if node.is_named else 1 + sum(count for _, count in below)
        return cast(tuple[int, int], self._extent)

    @property
    def scope(self) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
        """The names that this node binds, which are its first children, and the next ones, where they are not bound."""
        return (), self.children

    @property
    def free_symbols(self) -> set[Node]:
        if not self.children:
            return {self} if self.is_Symbol else set()
        if "_free" not in self.__dict__:
            bound, outside = self.scope
            inside = set().union(*(child.free_symbols for child in self.children)) - set(bound)
            self.__dict__["_free"] = inside.union(*(child.free_symbols for child in outside if bound))
        return set(self._free)

    def subs(self, *pairs: Any, simultaneous: bool = False) -> Node:
        if simultaneous and len(pairs) == 1:
            # SymPy would go by way of products of dummy symbols, which have no written form.
            steps = [(old, hooks.variable(f"#{at}"), new) for at, (old, new) in enumerate(dict(pairs[0]).items())]
            return self.subs([step[:2] for step in steps]).subs([step[1:] for step in steps])
        return cast(Node, super().subs(*pairs))

    def _eval_subs(self, old: Any, new: Any) -> Node | None:
        """SymPy's hook for `subs`, which must neither replace a bound name nor let one be captured."""
        bound, outside = self.scope
        if old.free_symbols.intersection(bound):
            rest = self.children[len(bound) + len(outside) :]
            return self.func(*bound, *(child._subs(old, new) for child in outside), *rest)
        if (captured := new.free_symbols.intersection(bound)) and self.has(old):
            raise InputError(f"{captured.pop()} is bound in {self}, so it cannot be substituted into it")
        return None

    def rebuilt(self, *children: Node) -> Self:
        """This node over other children, given in the order of `children`."""
        fields, at = list(self._fields), 0
        for place, field in enumerate(fields):
            if isinstance(field, tuple):
                fields[place] = children[at : (at := at + len(field))]
            elif isinstance(field, Node):
                fields[place] = children[at]
                at += 1
        return type(self)(*fields)

    @property
    def func(self) -> Callable[..., Node]:
        return lambda *children: self.rebuilt(*(c if isinstance(c, Node) else hooks.term(c) for c in children))

    __hash__, __eq__, __ne__ = object.__hash__, object.__eq__, object.__ne__

    def _hashable_content(self) -> tuple[object, ...]:
        return cast(tuple[object, ...], self._fields)

    def __reduce_ex__(self, protocol: object) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), self._fields

    def __str__(self) -> str:
        return hooks.plain(self)

    __repr__ = __str__

    def _sympystr(self, printer: object) -> str:
        return str(self)

    _sympyrepr = _sympystr

    def _pretty(self, printer: Any) -> object:
        return printer.emptyPrinter(self)

    def _latex(self, printer: object) -> str:
        return hooks.latex(self)


def walk(*roots: Node) -> Iterator[Node]:
    """Each distinct node under `roots` once, in reading order, the bodies of definitions included."""
    if len(roots) == 1:
        return chain(roots, _below(roots[0]))
    return iter(dict.fromkeys(chain.from_iterable(map(walk, roots))))


def _below(root: Node) -> tuple[Node, ...]:
    found: tuple[Node, ...] | None = root.__dict__.get("_below")
    if found is None:
        seen: dict[Node, None] = {}
        pending = list(reversed(root.children))
        while pending:
            if (node := pending.pop()) not in seen:
                seen[node] = None
                pending += node.children[::-1]
        found = tuple(seen)
        if len(found) <= _MOST_KEPT:
            root.__dict__["_below"] = found
    return found


def rewrite(root: N, rule: Callable[[Node], Node], done: dict[Node, Node] | None = None) -> N:
    """Apply `rule` at every node, leaves first. Calls with one rule may share `done`."""
    results = {} if done is None else done

    def visit(node: Node) -> Node:
        if (found := results.get(node)) is None:
            children = tuple(map(visit, node.children))
            found = results[node] = rule(node if children == node.children else node.rebuilt(*children))
        return found

    return cast(N, visit(root))


def swapped(root: N, changes: Mapping[Any, Node]) -> N:
    """`root` with each key of `changes` written as its value, whether or not its names are bound there."""
    return rewrite(root, lambda node: changes.get(node, node))
