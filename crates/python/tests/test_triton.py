import ml_dtypes
import numpy as np
import pytest
import triton
import triton.language as tl
import triton_kernels as kernels
from triton import knobs
from triton.backends.amd.compiler import HIPBackend
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource

import wavelift
from wavelift.triton import emulate, install, uninstall

RANDOM = np.random.default_rng(0)


@pytest.fixture(autouse=True)
def fresh(tmp_path, monkeypatch):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    yield
    uninstall()


def normal(*shape, dtype=np.float32):
    return RANDOM.standard_normal(shape).astype(dtype)


def softmax(x):
    weights = np.exp(x.astype(np.float64))
    return weights / weights.sum(1, keepdims=True)


def compile_add(mcpu="gfx942", **options):
    signature = {"x": "*fp32", "y": "*fp32", "out": "*fp32", "n": "i32", "BLOCK": "constexpr"}
    target = GPUTarget("hip", mcpu, 64 if mcpu.startswith("gfx9") else 32)
    return triton.compile(ASTSource(kernels.add, signature, {"BLOCK": 256}), target, options)


@triton.jit
def multiply_add(x, out):
    tl.store(out, tl.load(x) * tl.load(x + 1) + tl.load(x + 2))


@pytest.mark.parametrize(
    ("mcpu", "dtype"),
    [
        ("gfx90a", np.float16),
        ("gfx942", np.float16),
        ("gfx942", ml_dtypes.bfloat16),
        ("gfx950", np.float16),
        ("gfx1100", np.float16),
        ("gfx1201", ml_dtypes.bfloat16),
    ],
)
def test_a_matmul_matches_numpy(mcpu, dtype):
    a = normal(96, 80, dtype=dtype)
    b = normal(112, 96, dtype=dtype)[:, 16:].T
    c = np.zeros((96, 112), np.float32)

    def grid(meta):
        return triton.cdiv(96, meta["TILE"]), triton.cdiv(112, meta["TILE"])

    compiled = emulate(kernels.matmul, mcpu=mcpu)[grid](a, b, c, 96, 112, 80, 80, 1, 1, 96, TILE=64, DEPTH=32)
    np.testing.assert_allclose(c, a.astype(np.float64) @ b.astype(np.float64), atol=1e-4)
    assert ("v_mfma" if mcpu.startswith("gfx9") else "v_wmma") in compiled.asm["amdgcn"]
    assert "buffer_load" in compiled.asm["amdgcn"]
    assert compiled.asm["hsaco"] == wavelift.compile(compiled.asm["llir"], mcpu=mcpu, fp_contract="fast").bytes
    assert knobs.runtime.add_stages_inspection_hook is None


def test_reductions_atomics_and_the_device_library_match_numpy():
    x = normal(3, 200)
    out = np.zeros_like(x)
    emulate(kernels.softmax, mcpu="gfx942")[(3,)](x, out, 200, BLOCK=256)
    np.testing.assert_allclose(out, softmax(x), rtol=1e-5)
    emulate(kernels.layer_norm, mcpu="gfx942")[(3,)](x, x[0], out, 200, BLOCK=256)
    np.testing.assert_allclose(out, (x - x.mean(1)[:, None]) / x.std(1)[:, None] * x[0], atol=1e-4)
    emulate(kernels.gelu, mcpu="gfx942")[(3,)](x, out, 600, BLOCK=256)
    np.testing.assert_allclose(out, x * (1 + np.tanh(0.79788 * (x + 0.044715 * x**3))) / 2, atol=1e-3)
    bins = RANDOM.integers(0, 10, 500, np.int32)
    counts = np.zeros(10, np.int32)
    emulate(kernels.count_bins, mcpu="gfx942")[(2,)](bins, counts, 500, BLOCK=256)
    assert counts.tolist() == np.bincount(bins).tolist()


def test_attention_matches_numpy():
    q, k, v, out = normal(4, 64, 32, dtype=np.float16)
    emulate(kernels.attention, mcpu="gfx942")[(2,)](q, k, v, out, 64, TILE=32, HEAD=32)
    np.testing.assert_allclose(out, softmax(q.astype(np.float64) @ k.T / 32**0.5) @ v, atol=3e-3)


def test_a_view_into_another_argument_is_not_taken_for_aligned():
    x = np.arange(2049, dtype=np.float32)
    out = np.zeros(2048, np.float32)
    compiled = emulate(kernels.add, mcpu="gfx942")[(2,)](x[1:], x[:-1], out=out, n=2048, BLOCK=1024)
    assert out.tolist() == (x[1:] + x[:-1]).tolist()
    assert [["tt.divisibility", 16] in compiled.src.attrs[(index,)] for index in range(3)] == [False, True, True]


def test_scalars_and_tuples_arrive():
    @triton.jit
    def keep(pair, small: tl.int8, half: tl.float16, brain: tl.bfloat16, flag, wide, one, nothing):
        out, first = pair
        tl.store(out, first)
        tl.store(out + 1, small)
        tl.store(out + 2, half)
        tl.store(out + 3, brain)
        tl.store(out + 4, flag)
        tl.store(out + 5, wide)
        tl.store(out + 6, one)

    out = np.zeros(7)
    launch = emulate(keep, mcpu="gfx942")[(1,)]
    launch((out, 0.5), -3, 1.5, 2.5, True, 2**40, 1, None)
    assert out.tolist() == [0.5, -3, 1.5, 2.5, 1, 2**40, 1]
    with pytest.raises(wavelift.Error, match="300 does not fit an argument of the type i8"):
        launch((out, 0.5), 300, 1.5, 2.5, True, 2**40, 1, None)


def test_the_autotuner_ranks_by_modelled_cycles():
    configs = [triton.Config({"BLOCK": block}, num_warps=1) for block in (1, 64)]

    @triton.autotune(configs, key=[], restore_value=["x"])
    @triton.heuristics({"n": lambda args: args["x"].numel()})
    @triton.jit
    def increment(x, n, BLOCK: tl.constexpr):
        at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
        tl.store(x + at, tl.load(x + at, at < n) + 1, at < n)

    x = np.zeros(200, np.int32)
    emulate(increment, mcpu="gfx942")[lambda meta: (triton.cdiv(200, meta["BLOCK"]),)](x)
    assert x.tolist() == [1] * 200
    assert increment.best_config is configs[1]


def test_a_wrong_launch_is_refused():
    add = emulate(kernels.add, mcpu="gfx942")
    x = normal(256)
    with pytest.raises(wavelift.Error, match="none negative"):
        add[(1,)](x[::-1], x, x, 256, BLOCK=256)
    with pytest.raises(wavelift.Error, match="argument 2") as caught:
        add[(1,)](x, x, normal(200), 256, BLOCK=256)
    assert caught.value.kind == "fault"
    with pytest.raises(wavelift.Error, match="cooperative"):
        add[(1,)](x, x, x, 256, BLOCK=256, launch_cooperative_grid=True)
    with pytest.raises(wavelift.Error, match="'gfx9000' is not one of these processors"):
        emulate(kernels.add, mcpu="gfx9000")


@pytest.mark.parametrize(("fusion", "expected"), [(True, 2.0**-24), (False, 0)])
def test_fusion_is_as_triton_asks(fusion, expected):
    x = np.float32([1 + 2**-12, 1 + 2**-12, -1 - 2**-11])
    out = np.ones(1, np.float32)
    emulate(multiply_add, mcpu="gfx942")[(1,)](x, out, enable_fp_fusion=fusion)
    assert out[0] == expected


@pytest.mark.parametrize("flush", [False, True])
def test_denormals_are_as_triton_asks(flush):
    x = np.float32([1e-40])
    out = np.ones(1, np.float32)
    emulate(kernels.add, mcpu="gfx942")[(1,)](x, x, out, 1, BLOCK=64, allow_flush_denorm=flush)
    assert out[0] == (0 if flush else 2 * x[0])


def test_installing_replaces_llvm_and_changes_the_cache_key(monkeypatch):
    of_llvm = compile_add()
    install()
    with monkeypatch.context() as patch:
        patch.delattr(HIPBackend, "make_amdgcn")
        patch.delattr(HIPBackend, "make_hsaco")
        ours = compile_add()
        patch.setattr(wavelift, "__version__", "9.9.9")
        later = compile_add()
    assert len({of_llvm.hash, ours.hash, later.hash}) == 3
    assert (ours.name, ours.metadata.wavelift_refusal) == ("add", None)
    assert ours.asm["hsaco"] != of_llvm.asm["hsaco"]
    uninstall()
    assert compile_add().hash == of_llvm.hash


def test_an_earlier_hook_still_runs(monkeypatch):
    seen = []

    def hook(backend=None, stages=None, *others):
        return ("mine", "1") if stages is None else seen.append(list(stages))

    monkeypatch.setattr(knobs.runtime, "add_stages_inspection_hook", hook)
    install()
    install()
    compile_add()
    uninstall()
    assert seen == [["ttir", "ttgir", "llir", "amdgcn", "hsaco"]]
    assert knobs.runtime.add_stages_inspection_hook is hook


def test_a_fallback_is_chosen_and_never_silent(monkeypatch):
    monkeypatch.setenv("DISABLE_LLVM_OPT", "disable-lsr")
    install()
    with pytest.raises(wavelift.Error, match="needs LLVM's code generator"):
        compile_add()
    install(fallback=True)
    for _ in ["compiled", "from the cache"]:
        with pytest.warns(wavelift.FallbackWarning, match="LLVM compiles add") as issued:
            compiled = compile_add()
        assert len(issued) == 1
    assert compiled.asm["hsaco"].startswith(b"\x7fELF")
    monkeypatch.delenv("DISABLE_LLVM_OPT")
    assert compile_add().metadata.wavelift_refusal is None


def test_settings_that_only_llvm_has_are_refused(monkeypatch, tmp_path):
    install()
    assembly = tmp_path / "own.amdgcn"
    assembly.write_text("s_endpgm")
    monkeypatch.setenv("TRITON_KERNEL_OVERRIDE", "1")
    monkeypatch.setattr("triton.runtime.cache.FileCacheManager.get_file", lambda _, name: "amdgcn" in name and assembly)
    with pytest.raises(wavelift.Error, match="assembly was replaced"):
        compile_add()
    monkeypatch.setenv("TRITON_SWAP_MIR", str(tmp_path))
    with pytest.raises(wavelift.Error, match="TRITON_SWAP_MIR needs LLVM"):
        compile_add()


def test_another_release_is_told_the_supported_ones(python):
    printed = python("""
        import triton
        triton.__version__ = "3.10.0"
        try:
            import wavelift.triton
        except ImportError as error:
            print(error)
    """)
    assert printed.endswith("supports Triton 3.7, 3.8, 3.9, but 3.10.0 is installed\n")
