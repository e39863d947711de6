"""Compiles text, to bytes or to a report. Each option becomes the command's flag, which checks its value."""

import html
import json
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from numbers import Integral
from typing import Any, Literal, NamedTuple, TypedDict, Unpack

from wavelift import _native
from wavelift._errors import CompileWarning, Diagnostic, unsigned
from wavelift._kernel import Kernel, Parameter
from wavelift._policy import NativePolicy, Policy, for_native


class Options(TypedDict, total=False):
    """The keywords of `compile` and `report`. Each is a flag of `wavelift compile`, and None leaves its default."""

    mcpu: str | None
    mtriple: str | None
    mattr: str | None
    code_object_version: int | None
    abi: Literal["llvm22", "classic"] | None
    fp_contract: Literal["off", "on", "fast"] | None
    opt_level: int | None
    inline: Literal["auto", "all"] | None
    threads: int | None
    verify: bool | None
    regalloc: str | Policy | None
    max_vgprs: int | None
    max_sgprs: int | None
    waves: int | None
    spill: Literal["furthest", "rarest", "ion"] | None
    remat: Literal["on", "off"] | None
    schedule: Literal["pressure", "occupancy", "latency"] | None


class Request(NamedTuple):
    name: str
    text: bytes
    flags: _native.Flags
    policy: NativePolicy | None


@dataclass(frozen=True, kw_only=True)
class Compilation:
    """What `compile` gives. Assembly is UTF-8."""

    bytes: bytes = field(repr=False)
    warnings: tuple[Diagnostic, ...]
    _kernels: Iterable[dict[str, Any]] = field(repr=False, compare=False)

    @cached_property
    def kernels(self) -> tuple[Kernel, ...]:
        """Each kernel, in the order of the text."""
        return tuple(map(_kernel, self._kernels))


@dataclass(frozen=True, kw_only=True, repr=False)
class Report:
    """What `wavelift report` says: its text, its JSON as `data`, and its page, which a notebook shows."""

    text: str
    data: dict[str, Any]
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and scripts apart from the notebook's, and from other reports'.
        style = "width: 100%; height: 48em; border: 0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.html)}"></iframe>'


def compile(
    text: str | bytes,
    *,
    name: str = "<text>",
    emit: Literal["asm", "obj", "hsaco"] = "hsaco",
    **options: Unpack[Options],
) -> Compilation:
    """Compiles LLVM IR text, which messages call `name`. Raises `Error`, and issues each `CompileWarning`."""
    (output, kernels), diagnostics = _native.compile(_request(text, name, options, [f"--emit={emit}"]))
    _warn(diagnostics)
    return Compilation(bytes=output, warnings=tuple(diagnostics), _kernels=kernels)


def report(text: str | bytes, *, name: str = "<text>", dynamic_lds: int = 0, **options: Unpack[Options]) -> Report:
    """Says why each kernel spills, and what would gain it a wave. `dynamic_lds` is what the launch will add."""
    added_lds = unsigned("options", "dynamic_lds", dynamic_lds, 32)
    (summary, data, page), diagnostics = _native.report(_request(text, name, options, []), added_lds)
    _warn(diagnostics)
    return Report(text=summary, data=json.loads(data), html=page)


def _request(text: str | bytes, name: str, options: Options, flags: list[str]) -> Request:
    if not isinstance(text, str | bytes):
        raise TypeError(f"the text must be str or bytes, not {type(text).__name__}")
    if not isinstance(name, str):
        raise TypeError(f"the name must be str, not {type(name).__name__}")
    policy = None
    for keyword, value in options.items():
        if keyword not in Options.__optional_keys__:
            raise TypeError(f"'{keyword}' is not an option; these are: {', '.join(Options.__annotations__)}")
        flag = "--" + keyword.replace("_", "-")
        if keyword == "regalloc" and callable(value):
            policy = for_native(value)
        elif keyword == "verify" and isinstance(value, bool):
            flags = [*flags, flag] if value else flags
        elif isinstance(value, str | Integral):
            flags = [*flags, f"{flag}={value}"]
        elif value is not None:
            raise TypeError(f"{keyword} cannot be a {type(value).__name__}")
    return Request(name, text.encode() if isinstance(text, str) else text, _read(*flags), policy)


@lru_cache
def _read(*flags: str) -> _native.Flags:
    return _native.Flags(flags)


def _kernel(fields: dict[str, Any]) -> Kernel:
    parameters = tuple(Parameter(**parameter) for parameter in fields["parameters"])
    return replace(Kernel(**fields), parameters=parameters)


def _warn(diagnostics: Sequence[Diagnostic]) -> None:
    for diagnostic in diagnostics:
        warnings.warn(diagnostic.rendered, CompileWarning, stacklevel=3)
