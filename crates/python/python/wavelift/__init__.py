"""Compiles LLVM IR for AMD GPUs without LLVM, and runs code objects on a strict emulator.

`wavelift.triton` and `wavelift.tinygrad` put it inside those JITs. Nothing has run on a real GPU.
"""

from wavelift._compile import Compilation, Options, Report, compile, report
from wavelift._errors import CompileWarning, Diagnostic, Error, FallbackWarning
from wavelift._kernel import Kernel, Parameter
from wavelift._native import VERSION
from wavelift._policy import Problem, Stay, Web
from wavelift._run import CodeObject, Launch, Local, Stats, run

__version__ = VERSION

__all__ = [
    "CodeObject",
    "Compilation",
    "CompileWarning",
    "Diagnostic",
    "Error",
    "FallbackWarning",
    "Kernel",
    "Launch",
    "Local",
    "Options",
    "Parameter",
    "Problem",
    "Report",
    "Stats",
    "Stay",
    "Web",
    "compile",
    "report",
    "run",
]
