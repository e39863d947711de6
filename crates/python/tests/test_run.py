import re

import numpy as np
import pytest

import wavelift

ENDLESS = """
define amdgpu_kernel void @spin(ptr addrspace(1) %p) {
  br label %again
again:
  store volatile i32 1, ptr addrspace(1) %p
  br label %again
}"""


@pytest.fixture(scope="module")
def code(saxpy):
    return wavelift.CodeObject(wavelift.compile(saxpy, mcpu="gfx942").bytes)


def axpy(code, x, y, n=8, **launch):
    return code.run(args=[np.float32(2), x, y, np.uint32(n)], **launch)


def count(n=8):
    return np.arange(n, dtype=np.float32)


def test_a_code_object_is_launched_often(code):
    assert (code.mcpu, code.kernel_names) == ("gfx942", ("saxpy",))
    y = np.zeros((10, 10), np.float32)
    for _ in range(3):
        stats = axpy(code, count(100), y, 100, grid=np.int64(128), block=(64, 1), kernel="saxpy")
    assert y.ravel().tolist() == (6 * count(100)).tolist()
    assert (stats.waves, stats.elapsed_cycles) == (2, None)
    assert axpy(code, count(), count(), measure_elapsed=True).elapsed_cycles > 0


def test_bytes_local_memory_and_the_launch_reach_the_kernel():
    text = """
    define amdgpu_kernel void @k(<2 x i32> %pair, ptr addrspace(3) %local, ptr addrspace(1) %out) {
      store volatile <2 x i32> %pair, ptr addrspace(3) %local
      %back = load volatile <2 x i32>, ptr addrspace(3) %local
      %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
      %at = getelementptr i8, ptr addrspace(4) %hidden, i32 40
      %offset = load <2 x i32>, ptr addrspace(4) %at
      %sum = add <2 x i32> %back, %offset
      store <2 x i32> %sum, ptr addrspace(1) %out
      ret void
    }"""
    code = wavelift.compile(text, mcpu="gfx900").bytes
    out = np.zeros(2, np.int32)
    wavelift.run(code, args=[np.int32([3, 4]).tobytes(), wavelift.Local(8), out], grid=1, global_offset=100)
    assert out.tolist() == [103, 4]


def test_arrays_that_overlap_share_memory():
    text = """
    define amdgpu_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, ptr addrspace(1) %out) {
      %second = getelementptr i32, ptr addrspace(1) %a, i32 1
      store i32 77, ptr addrspace(1) %second
      %seen = load i32, ptr addrspace(1) %b
      store i32 %seen, ptr addrspace(1) %out
      ret void
    }"""
    code = wavelift.compile(text, mcpu="gfx900").bytes
    memory = np.arange(6, dtype=np.int32)
    read_only = memory[1:3]
    read_only.flags.writeable = False
    wavelift.run(code, args=[memory[:2], read_only, memory[2:]], grid=1)
    assert memory.tolist() == [0, 77, 77, 3, 4, 5]
    with pytest.raises(wavelift.Error, match="argument 1 starts 3 bytes into argument 0"):
        wavelift.run(code, args=[memory.view(np.uint8)[1:], memory[1:], memory[2:]])


def test_one_array_can_be_passed_twice(code):
    y = count()
    axpy(code, y, y)
    assert y.tolist() == (3 * count()).tolist()


def test_a_read_only_array_is_read_but_never_written(code):
    fixed = np.frombuffer(count().tobytes(), np.float32)
    y = np.zeros(8, np.float32)
    axpy(code, fixed, y)
    assert y[7] == 14
    with pytest.raises(wavelift.Error, match="changed argument 2, which is a read-only array"):
        axpy(code, y, fixed)
    assert fixed[7] == 7


def test_a_fault_leaves_the_arrays_alone(code):
    y = count()
    with pytest.raises(wavelift.Error, match="argument 2") as caught:
        axpy(code, count(64), y, 9)
    assert (caught.value.kind, y.tolist()) == ("fault", count().tolist())
    with pytest.raises(wavelift.Error, match="which has 0 bytes"):
        axpy(code, y[3:3], y)


@pytest.mark.parametrize(
    ("argument", "exception", "words"),
    [
        (count(16)[::2], wavelift.Error, "argument 1 is not C-contiguous"),
        (count().reshape(2, 4).T, wavelift.Error, "argument 1 is not C-contiguous"),
        (count().astype(">f4"), TypeError, "dtype >f4"),
        (count().astype(object), TypeError, "dtype object"),
        (np.ma.array(count()), TypeError, "masked"),
        ([1.0] * 8, TypeError, "not list"),
        (8, TypeError, "such as np.int32(8)"),
        (np.float32(1), wavelift.Error, "must be a buffer"),
        (wavelift.Local(-1), wavelift.Error, "cannot be -1"),
    ],
)
def test_an_argument_that_a_kernel_would_misread_is_refused(code, argument, exception, words):
    with pytest.raises(exception, match=re.escape(words)):
        axpy(code, argument, count())


def test_a_scalar_must_have_its_parameters_size(code):
    with pytest.raises(wavelift.Error, match="must be a value of 4 bytes"):
        code.run(args=[np.float64(2), count(), count(), np.uint32(8)])


@pytest.mark.parametrize(
    "launch", [{"grid": -1}, {"grid": 0}, {"grid": 2**32}, {"grid": (1, 1, 1, 1)}, {"block": 2048}, {"kernel": "other"}]
)
def test_a_wrong_launch_is_refused(code, launch):
    with pytest.raises(wavelift.Error) as caught:
        axpy(code, count(), count(), **launch)
    assert caught.value.kind == "launch"


@pytest.mark.parametrize("launch", [{"grid": 64.0}, {"grid": "64"}, {"groups": 1}])
def test_a_wrong_call_is_a_type_error(code, launch):
    with pytest.raises(TypeError):
        axpy(code, count(), count(), **launch)


def test_other_bytes_are_no_code_object():
    with pytest.raises(wavelift.Error) as caught:
        wavelift.run(b"\x7fELF and so on")
    assert caught.value.kind == "object"


def test_an_endless_kernel_meets_the_limit():
    with pytest.raises(wavelift.Error, match="after 1000 instructions"):
        wavelift.run(wavelift.compile(ENDLESS, mcpu="gfx900").bytes, args=[count()], max_steps=1000)


def test_other_threads_work_during_a_run_and_ctrl_c_stops_it(python):
    # The timer's thread can send the signal only if the run has released the GIL.
    printed = python(f"""
        import signal, threading, traceback
        import numpy as np
        import wavelift

        signal.signal(signal.SIGINT, signal.default_int_handler)
        code = wavelift.compile({ENDLESS!r}, mcpu="gfx900").bytes
        out = np.zeros(1, np.int32)
        threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
        try:
            wavelift.run(code, args=[out], max_steps=2**63)
        except KeyboardInterrupt:
            print("stopped", out, "_native.run" in traceback.format_exc())
    """)
    assert printed == "stopped [0] True\n"


def test_a_dynamic_stack_has_the_size_that_the_launch_gives():
    compiled = wavelift.compile(
        """
        define amdgpu_kernel void @k(i32 %count) {
          %array = alloca i32, i32 %count, addrspace(5)
          %last = getelementptr i32, ptr addrspace(5) %array, i32 99
          store volatile i32 1, ptr addrspace(5) %last
          ret void
        }
        """,
        mcpu="gfx900",
    )
    assert compiled.kernels[0].has_dynamic_stack
    wavelift.run(compiled.bytes, grid=1, args=[np.uint32(100)], dynamic_stack=400)
    with pytest.raises(wavelift.Error, match="stack overflow"):
        wavelift.run(compiled.bytes, grid=1, args=[np.uint32(100)], dynamic_stack=16)
