import ctypes

import numpy as np
import pytest
from tinygrad import Context, Tensor, TinyJit, Variable, dtypes
from tinygrad.codegen import to_program
from tinygrad.device import CompileError
from tinygrad.helpers import Target
from tinygrad.renderer.llvmir import AMDLLVMRenderer
from tinygrad.runtime.autogen import amdgpu_kd, hsa
from tinygrad.runtime.support.elf import elf_loader

import wavelift.tinygrad

RANDOM = np.random.default_rng(0)

# Makes any use of LLVM fail, in tinygrad's worker processes too: the library that it finds is not one.
WITHOUT_LLVM = "import os; os.environ.update(LLVM_PATH=__file__, PARALLEL='2')\n"


@pytest.fixture(autouse=True)
def emulator():
    wavelift.tinygrad.install()
    with Context(DEV="WAVELIFT", PARALLEL=0, CACHELEVEL=0):
        yield


def normal(*shape, dtype=np.float32):
    return RANDOM.standard_normal(shape).astype(dtype)


def program(result, mcpu):
    return to_program(result.schedule_linear().src[-1].src[0], AMDLLVMRenderer(Target("AMD", "LLVM", mcpu))).to_elf()


def test_the_convolution_matches_numpy_without_llvm(python, root):
    example = (root / "crates/python/examples/tinygrad_convolution.py").read_text()
    assert python(WITHOUT_LLVM + example) == "The convolution matches NumPy's.\n"


def test_worker_processes_compile_with_wavelift(python):
    printed = python(f"""
        {WITHOUT_LLVM}
        from tinygrad import Context, Tensor
        from tinygrad.engine import worker
        import wavelift.tinygrad

        wavelift.tinygrad.install()
        with Context(DEV="WAVELIFT"):
            print(Tensor([[1.0, 1.0], [2.0, 2.0]]).softmax().tolist(), worker.worker_pool is not None)
    """)
    assert printed == "[[0.5, 0.5], [0.5, 0.5]] True\n"


@pytest.mark.parametrize("mcpu", ["gfx942", "gfx950", "gfx1100", "gfx1201"])
def test_a_matmul_on_the_matrix_cores_matches_numpy(mcpu):
    a = normal(32, 64, dtype=np.float16)
    b = normal(64, 48, dtype=np.float16)
    with Context(DEV=f"WAVELIFT::{mcpu}"):
        found = Tensor(a).matmul(Tensor(b), dtype=dtypes.float).numpy()
        assert Tensor(a).device == "WAVELIFT"
    np.testing.assert_allclose(found, a.astype(np.float64) @ b, atol=1e-4)


def test_gradients_match_numpy():
    x = normal(8, 16)
    w = normal(16, 4)
    weights = Tensor(w)
    (gradient,) = (Tensor(x) @ weights).tanh().sum().gradient(weights)
    np.testing.assert_allclose(gradient.numpy(), x.T @ (1 - np.tanh(x @ w) ** 2), atol=1e-4)


def test_a_variable_reaches_a_replayed_kernel():
    x = normal(10, 8)
    total = TinyJit(lambda rows: rows.sum(0).realize())
    tensor = Tensor(x).realize()
    for count in range(2, 6):
        found = total(tensor[: Variable("count", 1, 10).bind(count)]).numpy()
        np.testing.assert_allclose(found, x[:count].sum(0), atol=1e-5)


@pytest.mark.parametrize("mcpu", ["gfx942", "gfx950", "gfx1100", "gfx1201"])
def test_tinygrads_loader_for_gpus_takes_the_code(mcpu):
    binary = program(Tensor.empty(4, 8, 16, 16).conv2d(Tensor.empty(8, 8, 3, 3)), mcpu)
    assert wavelift.CodeObject(binary.lib).mcpu == mcpu
    image, sections, relocations = elf_loader(binary.lib)
    addresses = {section.name: section.header.sh_addr for section in sections}
    layout = amdgpu_kd.llvm_amdhsa_kernel_descriptor_t
    descriptor = layout.from_buffer_copy(image[addresses[".rodata"] :][: ctypes.sizeof(layout)])
    assert relocations == []
    assert addresses[".rodata"] + descriptor.kernel_code_entry_byte_offset == addresses[".text"]
    # Its runtime fills no user SGPRs for the queue, the dispatch id or flat scratch.
    properties = descriptor.kernel_code_properties & ~amdgpu_kd.KERNEL_CODE_PROPERTY_ENABLE_WAVEFRONT_SIZE32
    assert properties == hsa.AMD_KERNEL_CODE_PROPERTIES_ENABLE_SGPR_KERNARG_SEGMENT_PTR


def test_a_fallback_is_chosen_and_never_silent():
    with pytest.raises(CompileError, match="gfx1010"):
        program(Tensor.empty(64) + 1, "gfx1010")
    wavelift.tinygrad.install(fallback=True)
    with pytest.warns(wavelift.FallbackWarning, match="LLVM compiles E_"):
        assert program(Tensor.empty(64) + 1, "gfx1010").lib.startswith(b"\x7fELF")


def test_it_is_too_late_once_a_device_has_llvm(python):
    printed = python("""
        from tinygrad import Context, Device
        import wavelift.tinygrad

        with Context(DEV="NULL:AMDLLVM:gfx900"):
            Device.default.renderer
        try:
            wavelift.tinygrad.install()
        except RuntimeError as error:
            print(error)
    """)
    assert printed.startswith("NULL already compiles with LLVM")


def test_another_release_is_told_the_supported_ones(python):
    printed = python("""
        import importlib.metadata
        importlib.metadata.version = lambda name: "0.13.0"
        try:
            import wavelift.tinygrad
        except ImportError as error:
            print(error)
    """)
    assert printed.endswith("supports tinygrad 0.14, but 0.13.0 is installed\n")
