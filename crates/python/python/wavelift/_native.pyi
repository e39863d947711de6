from collections.abc import Iterable, Sequence
from typing import Any, final

from wavelift import _compile, _run
from wavelift._errors import Diagnostic

__all__ = [
    "DYNAMIC_STACK",
    "MAX_STEPS",
    "VERSION",
    "CodeObject",
    "Flags",
    "command",
    "compile",
    "lanes",
    "lds_bytes",
    "report",
]

MAX_STEPS: int
DYNAMIC_STACK: int
VERSION: str

@final
class CodeObject:
    def __new__(cls, code: bytes) -> CodeObject: ...
    @property
    def processor(self) -> str: ...
    @property
    def kernels(self) -> list[tuple[str, int | None, int, int | None]]: ...
    def run(self, request: _run.Request) -> tuple[dict[str, Any], list[bytes]]: ...

@final
class Flags:
    def __new__(cls, words: Sequence[str]) -> Flags: ...

def command(command_line: list[str], restart: list[str]) -> int: ...
def compile(request: _compile.Request) -> tuple[tuple[bytes, Iterable[dict[str, Any]]], list[Diagnostic]]: ...
def lanes(mcpu: str) -> int: ...
def lds_bytes(mcpu: str) -> int: ...
def report(request: _compile.Request, dynamic_lds: int) -> tuple[tuple[str, str, str], list[Diagnostic]]: ...
