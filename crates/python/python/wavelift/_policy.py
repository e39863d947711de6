"""What an allocation policy that is a Python function sees, and the check of its answer's form.

The compiler checks the rest: that no two stays share a register at one point, and that each web is aligned.
"""

import operator
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, SupportsIndex

from wavelift._errors import error

File = Literal["scalar", "vector"]
WebData = tuple[int, int | None, list[bool], list[tuple[int, int, int]]]
NativePolicy = Callable[[File, int, list[WebData]], list[int]]


@dataclass(frozen=True, kw_only=True)
class Stay:
    """The points of the program at which a web needs the register that is `offset` above its first."""

    offset: int
    points: range


@dataclass(frozen=True, kw_only=True, eq=False)
class Web:
    """Values that take `width` adjacent registers. Starting at `hint`, if there is one, saves a copy."""

    width: int
    hint: int | None
    stays: tuple[Stay, ...]
    _allowed: tuple[bool, ...] = field(repr=False)

    def allows(self, first: int) -> bool:
        """Whether it is aligned if it starts at this register."""
        return self._allowed[first % len(self._allowed)]


@dataclass(frozen=True, kw_only=True)
class Problem:
    """The webs of one function that need registers of one file. An answer that passes `budget` causes spills."""

    file: File
    budget: int
    webs: tuple[Web, ...]


Policy = Callable[[Problem], Iterable[SupportsIndex]]


def for_native(policy: Policy) -> NativePolicy:
    def assign(file: File, budget: int, webs: list[WebData]) -> list[int]:
        answer = policy(Problem(file=file, budget=budget, webs=tuple(map(_web, webs))))
        # Iterating over these would give the wrong numbers, or give them in the wrong order.
        if not isinstance(answer, Iterable) or isinstance(answer, dict | set | frozenset):
            raise error("policy", f"the policy must give a register for each web, not a {type(answer).__name__}")
        return list(map(_register, answer))

    return assign


def _web(data: WebData) -> Web:
    width, hint, allowed, spans = data
    stays = tuple(Stay(offset=offset, points=range(start, end)) for offset, start, end in spans)
    return Web(width=width, hint=hint, stays=stays, _allowed=tuple(allowed))


def _register(first: object) -> int:
    if not isinstance(first, SupportsIndex) or not 0 <= operator.index(first) < 2**32:
        raise error("policy", f"the policy gave {first!r}, which is not the number of a register")
    return operator.index(first)
