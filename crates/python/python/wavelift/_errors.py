"""Errors and warnings. The native module makes the first two classes by name."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from typing import SupportsIndex


@dataclass(frozen=True)
class Diagnostic:
    """An error or a warning. `line` and `column` count from 1, and are None where the cause has no one place."""

    message: str
    line: int | None
    column: int | None
    rendered: str

    def __str__(self) -> str:
        return self.rendered


class Error(Exception):
    """Why nothing was compiled or run. It prints as the command shows it.

    Compiling gives the kinds "options", "invalid", "unsupported", "limit" and "policy". Running gives "object",
    "launch" and "fault". "internal" is a bug in wavelift. Later releases may add kinds.
    """

    def __init__(self, kind: str, diagnostics: Sequence[Diagnostic]) -> None:
        super().__init__(kind, diagnostics)
        self.kind = kind
        self.diagnostics = tuple(diagnostics)

    @property
    def message(self) -> str:
        """The first cause, without its place."""
        return self.diagnostics[0].message

    @property
    def line(self) -> int | None:
        """The line of the first cause."""
        return self.diagnostics[0].line

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class CompileWarning(UserWarning):
    """Something in the text was ignored or could not be met."""


class FallbackWarning(UserWarning):
    """LLVM compiled a kernel that wavelift refused, as `install(fallback=True)` allows."""


def error(kind: str, message: str) -> Error:
    """An error that is not about a line of text."""
    return Error(kind, [Diagnostic(message, None, None, f"error: {message}")])


def unsigned(kind: str, name: str, number: SupportsIndex, bits: int) -> int:
    """The number, or an error of this kind if it does not fit."""
    if not isinstance(number, SupportsIndex):
        raise TypeError(f"{name} takes integers, not {number!r}")
    value = operator.index(number)
    if not 0 <= value < 2**bits:
        raise error(kind, f"{name} cannot be {value}")
    return value
