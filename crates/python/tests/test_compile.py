import html
import json
import pickle
import subprocess
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import wavelift

COMMAND = Path(sysconfig.get_path("scripts")) / "wavelift"


def command(*words, status=0):
    done = subprocess.run([COMMAND, *words], capture_output=True)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def first_fit(problem):
    taken = set()
    for web in problem.webs:
        first = 0
        cells = [(stay.offset, point) for stay in web.stays for point in stay.points]
        while not web.allows(first) or any((first + offset, point) in taken for offset, point in cells):
            first += 1
        taken.update((first + offset, point) for offset, point in cells)
        yield first


def test_every_option_is_the_commands_flag(root):
    path = root / "examples/tile.ll"
    options = {
        "mcpu": "gfx906",
        "mtriple": "amdgcn-amd-amdhsa",
        "mattr": "-xnack",
        "code_object_version": 4,
        "abi": "classic",
        "fp_contract": "fast",
        "opt_level": 1,
        "inline": "all",
        "threads": 1,
        "regalloc": "best-fit",
        "max_vgprs": 40,
        "max_sgprs": 48,
        "waves": 2,
        "spill": "rarest",
        "remat": "off",
        "schedule": "latency",
    }
    assert {*options, "verify"} == set(wavelift.Options.__annotations__)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    for emit in ["asm", "obj", "hsaco"]:
        compiled = wavelift.compile(path.read_text(), emit=emit, verify=True, **options)
        assert compiled.bytes == command("compile", path, "--emit", emit, *flags)
    assert compiled.kernels[0].vgprs <= 40


def test_kernels_have_their_layout(saxpy, root):
    (reduce,) = wavelift.compile((root / "examples/reduce.ll").read_text(), mcpu="gfx942").kernels
    assert (reduce.required_work_group_size, reduce.lds_bytes) == ((256, 1, 1), 1024)
    (kernel,) = pickle.loads(pickle.dumps(wavelift.compile(saxpy, mcpu="gfx942"))).kernels
    assert (kernel.name, kernel.required_work_group_size) == ("saxpy", None)
    layout = [(parameter.name, parameter.kind, parameter.offset, parameter.size) for parameter in kernel.parameters]
    assert layout[:4] == [("a", "value", 0, 4), ("x", "buffer", 8, 8), ("y", "buffer", 16, 8), ("n", "value", 24, 4)]


def test_text_may_be_saved_in_any_way(saxpy):
    expected = wavelift.compile(saxpy, mcpu="gfx900").bytes
    windows = "\ufeff; é\n" + saxpy.replace("\n", "\r\n")
    for text in [windows, windows.encode()]:
        assert wavelift.compile(text, name="größe.ll", mcpu="gfx900").bytes == expected


def test_an_error_has_its_kind_and_line_and_prints_as_the_commands(tmp_path):
    path = tmp_path / "wrong.ll"
    path.write_text("define amdgpu_kernel void @k() {\n  ret i32 0\n}\n")
    with pytest.raises(wavelift.Error) as caught:
        wavelift.compile(path.read_text(), name=str(path), mcpu="gfx900")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.kind, error.line) == ("invalid", 2)
    assert f"{error}\n" == command("compile", path, "--mcpu=gfx900", status=1).decode()
    assert str(error).startswith(f"error: {error.message}\n")


@pytest.mark.parametrize(
    "options",
    [{}, {"mcpu": "gfx9000"}, {"mcpu": "gfx900", "waves": -1}, {"mcpu": "gfx900", "verify": "no"}, {"emit": "exe"}],
)
def test_a_wrong_option_is_refused(saxpy, options):
    with pytest.raises(wavelift.Error) as caught:
        wavelift.compile(saxpy, **options)
    assert (caught.value.kind, caught.value.line) == ("options", None)


def test_a_wrong_call_is_a_type_error(saxpy):
    with pytest.raises(TypeError, match="'cpu' is not an option; these are: mcpu"):
        wavelift.compile(saxpy, cpu="gfx900")
    with pytest.raises(TypeError, match="mattr cannot be a list"):
        wavelift.compile(saxpy, mcpu="gfx900", mattr=["+xnack"])
    with pytest.raises(TypeError, match="must be str or bytes"):
        wavelift.compile(Path("saxpy.ll"))


def test_a_warning_is_issued_and_kept():
    with pytest.warns(wavelift.CompileWarning, match="defines nothing") as issued:
        compiled = wavelift.compile("", mcpu="gfx900")
    assert [warning.message for warning in compiled.warnings] == ["the module defines nothing"]
    assert issued[0].filename == __file__


def test_threads_get_the_same_bytes(saxpy):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(lambda _: wavelift.compile(saxpy, mcpu="gfx942").bytes, range(32)))) == 1


def test_a_function_is_a_policy(saxpy):
    files = set()

    def from_the_twelfth(problem):
        files.add(problem.file)
        return [first + 12 for first in first_fit(problem)]

    plain = wavelift.compile(saxpy, mcpu="gfx942", regalloc=first_fit, verify=True)
    shifted = wavelift.compile(saxpy, mcpu="gfx942", regalloc=from_the_twelfth, verify=True)
    assert files == {"scalar", "vector"}
    assert shifted.kernels[0].vgprs == plain.kernels[0].vgprs + 12
    y = np.ones(4, np.float32)
    wavelift.run(shifted.bytes, args=[np.float32(2), np.arange(4, dtype=np.float32), y, np.uint32(4)])
    assert y.tolist() == [1, 3, 5, 7]


@pytest.mark.parametrize(
    "policy",
    [
        lambda problem: [0] * len(problem.webs),
        lambda problem: [-1] * len(problem.webs),
        lambda problem: [1.0] * len(problem.webs),
        lambda problem: [2**32 - 1] * len(problem.webs),
        lambda problem: dict(enumerate(first_fit(problem))),
        lambda problem: [],
        lambda problem: None,
    ],
)
def test_a_wrong_answer_of_a_policy_is_refused(saxpy, policy):
    with pytest.raises(wavelift.Error) as caught:
        wavelift.compile(saxpy, mcpu="gfx942", regalloc=policy)
    assert caught.value.kind == "policy"


@pytest.mark.parametrize("exception", [ZeroDivisionError, KeyboardInterrupt])
@pytest.mark.parametrize("function", [wavelift.compile, wavelift.report])
def test_a_policys_exception_comes_out(saxpy, function, exception):
    def policy(problem):
        raise exception("mine")

    with pytest.raises(exception, match="mine"):
        function(saxpy, mcpu="gfx942", regalloc=policy)


def test_a_report_is_the_commands(root):
    path = root / "examples/tile.ll"
    report = wavelift.report(path.read_text(), name=str(path), mcpu="gfx900", dynamic_lds=512)
    words = ["report", path, "--mcpu=gfx900", "--dynamic-lds=512"]
    assert str(report) == command(*words).decode()
    assert report.data == json.loads(command(*words, "--json"))
    assert report.html == command(*words, "--html").decode()
    with pytest.raises(wavelift.Error, match="bytes of LDS, but gfx900 has 65536"):
        wavelift.report(path.read_text(), mcpu="gfx900", dynamic_lds=1 << 20)


def test_a_notebook_shows_the_page_and_names_stay_text(saxpy):
    report = wavelift.report(saxpy, name='"></iframe><b>&amp;', mcpu="gfx900", regalloc=first_fit)
    frame = report._repr_html_()
    assert frame.count("<") == 2
    assert html.unescape(frame.split('srcdoc="')[1].split('"')[0]) == report.html
    assert "<b>" not in report.html


def test_the_command_runs_golden_files_with_itself(root):
    assert command("--version").decode() == f"wavelift {wavelift.__version__}\n"
    assert command("test", root / "examples/saxpy.ll") == b"1 passed, 0 failed\n"
    assert b"--nonsense" in command("compile", "--nonsense", status=2)
