"""Times `wavelift.compile` beside the LLVM in Triton and in tinygrad, in one process and on the same IR.

    python crates/python/benchmarks/jits.py [--mcpu gfx942] [--rounds 7] [--regalloc POLICY]

Each figure is the least CPU time of the rounds, in which the contestants take turns. A cold call follows other work, as
in a JIT. A warm one repeats it at once, with the CPU's caches filled. No JIT's cache is read.
"""

import argparse
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np
import triton
from tinygrad import Context, Tensor, dtypes
from tinygrad.codegen import do_to_program
from tinygrad.helpers import Target
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.autogen.llvm import dll
from tinygrad.uop.ops import Ops
from triton.compiler import make_backend

import wavelift
import wavelift.tinygrad
import wavelift.triton

sys.path.append(str(Path(__file__).parents[1] / "examples"))
import triton_kernels as kernels


class Pair(NamedTuple):
    """In seconds."""

    llvm: float
    wavelift: float


class Times(NamedTuple):
    """From the IR to an ELF file, cold and warm; and from the JIT's own form of the kernel to that file."""

    cold: Pair
    warm: Pair
    whole: Pair


Contestant = Callable[[], object]


def race(rounds: int, llvm: Contestant, ours: Contestant, whole_llvm: Contestant, whole_ours: Contestant) -> Times:
    turns = [llvm, llvm, ours, ours, whole_llvm, whole_ours]
    least = [float("inf")] * len(turns)
    for _ in range(rounds):
        for index, contestant in enumerate(turns):
            start = time.process_time()
            contestant()
            least[index] = min(least[index], time.process_time() - start)
    return Times(cold=Pair(least[0], least[2]), warm=Pair(least[1], least[3]), whole=Pair(least[4], least[5]))


def triton_launches() -> Iterator[tuple[str, Any, tuple[object, ...]]]:
    floats = np.zeros(4096, np.float32)
    halves = np.zeros(4096, np.float16)
    integers = np.zeros(4096, np.int32)
    shape = (1024, 1024, 1024, 1024, 1, 1024, 1)
    yield "add", kernels.add, (floats, floats, floats, 4000, 1024)
    yield "gelu", kernels.gelu, (floats, floats, 4000, 1024)
    yield "softmax", kernels.softmax, (floats, floats, 1000, 1024)
    yield "layer_norm", kernels.layer_norm, (halves, halves, halves, 768, 1024)
    yield "count_bins", kernels.count_bins, (integers, integers, 4000, 1024)
    yield "matmul f32 64", kernels.matmul, (floats, floats, floats, *shape, 64, 32)
    yield "matmul f16 64", kernels.matmul, (halves, halves, halves, *shape, 64, 32)
    yield "matmul f16 128", kernels.matmul, (halves, halves, halves, *shape, 128, 64)
    yield "attention", kernels.attention, (halves, halves, halves, halves, 1024, 64, 64)


def time_triton(kernel: Any, args: tuple[object, ...], rounds: int, options: wavelift.Options) -> Times:
    # An empty grid specialises and compiles the kernel, and runs nothing.
    compiled = wavelift.triton.emulate(kernel, mcpu=str(options["mcpu"]))[(0,)](*args)
    text = compiled.asm["llir"]
    target = compiled.metadata.target
    backend = make_backend(target)
    settings = backend.parse_options({})

    def whole() -> None:
        triton.compile(compiled.src, target)

    def whole_with_wavelift() -> None:
        wavelift.triton.install()
        whole()
        wavelift.triton.uninstall()

    fused: wavelift.Options = {**options, "fp_contract": "fast" if settings.enable_fp_fusion else "on"}
    return race(
        rounds,
        lambda: backend.make_hsaco(backend.make_amdgcn(text, {}, settings), {}, settings),
        lambda: wavelift.compile(text, **fused),
        whole,
        whole_with_wavelift,
    )


def tinygrad_results() -> Iterator[tuple[str, Any]]:
    def tensor(*shape: int, dtype: Any = dtypes.float) -> Any:
        return Tensor.empty(*shape, dtype=dtype)

    yield "add", tensor(256, 256) + tensor(256, 256)
    yield "gelu", tensor(256, 256).gelu()
    yield "row sum", tensor(256, 256).sum(1)
    yield "rms", (tensor(256, 256).square().mean(1) + 1e-5).rsqrt()
    yield "transpose", tensor(256, 256).T.contiguous()
    yield "max pool", tensor(4, 16, 32, 32).max_pool2d()
    yield "convolution", tensor(4, 16, 32, 32).conv2d(tensor(32, 16, 3, 3), padding=1).relu()
    yield "matmul f32", tensor(256, 256) @ tensor(256, 256)
    yield "matmul f16", tensor(256, 256, dtype=dtypes.half) @ tensor(256, 256, dtype=dtypes.half)


def time_tinygrad(result: Any, with_llvm: Any, with_wavelift: Any, rounds: int, options: wavelift.Options) -> Times:
    (call,) = result.schedule_linear().src
    kernel = call.src[0]
    (text,) = (part.arg for part in do_to_program(kernel, with_wavelift).src if part.op is Ops.SOURCE)
    return race(
        rounds,
        lambda: with_llvm.compiler.compile(text),
        lambda: wavelift.compile(text, **options),
        lambda: do_to_program(kernel, with_llvm),
        lambda: do_to_program(kernel, with_wavelift),
    )


def mean(rows: Iterable[Times]) -> Times:
    columns = zip(*rows, strict=True)
    return Times(*(Pair(*map(geometric_mean, zip(*pairs, strict=True))) for pairs in columns))


def show(title: str, rows: Mapping[str, Times]) -> None:
    print(f"\n{title}\n{'ms':16}" + "".join(f"{name + ': LLVM':>14} wavelift  ratio" for name in Times._fields))
    for name, times in {**rows, "geometric mean": mean(rows.values())}.items():
        cells = (f"{theirs * 1e3:14.2f}{ours * 1e3:9.2f}{theirs / ours:7.1f}" for theirs, ours in times)
        print(f"{name:16}{''.join(cells)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--mcpu", default="gfx942")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--regalloc", help="the policy for `wavelift.compile`; whole compiles keep the default")
    flags = parser.parse_args()
    options: wavelift.Options = {"mcpu": flags.mcpu, "regalloc": flags.regalloc}

    with tempfile.TemporaryDirectory() as cache:
        triton.knobs.cache.dir = cache
        triton.knobs.compilation.always_compile = True
        of_triton = {name: time_triton(kernel, args, flags.rounds, options) for name, kernel, args in triton_launches()}
    show(f"Triton {triton.__version__}: code generator, assembler and linker", of_triton)

    with Context(DEV="NULL", CCACHE=0):
        target = Target("AMD", "LLVM", flags.mcpu)
        with_llvm = AMDLLVMRenderer(target)
        wavelift.tinygrad.install()
        with_wavelift = AMDLLVMRenderer(target)
        of_tinygrad = {
            name: time_tinygrad(result, with_llvm, with_wavelift, flags.rounds, options)
            for name, result in tinygrad_results()
        }
    show(f"tinygrad, with {Path(dll._name).name}: optimiser and code generator", of_tinygrad)

    cold, warm, whole = (theirs / ours for theirs, ours in mean([*of_triton.values(), *of_tinygrad.values()]))
    print(f"\nOver all kernels, wavelift.compile takes 1/{cold:.1f} of LLVM's time cold, and 1/{warm:.1f} warm.")
    print(f"The whole compile is {whole:.2f} times as fast.")


if __name__ == "__main__":
    main()
