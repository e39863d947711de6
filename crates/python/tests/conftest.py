import subprocess
import sys
import textwrap
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def saxpy(root):
    return (root / "examples/saxpy.ll").read_text()


@pytest.fixture
def python(tmp_path):
    """Runs a program in a process of its own, for what a process can do only once. Gives what it prints."""

    def run(program):
        path = tmp_path / "program.py"
        path.write_text(textwrap.dedent(program))
        done = subprocess.run([sys.executable, path], capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout + done.stderr

    return run
