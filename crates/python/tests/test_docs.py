"""The Python in the manual and the examples works as written."""

import re

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/jits.md"])
def test_the_code_of_a_page_runs(python, root, page, monkeypatch, tmp_path):
    blocks = re.findall(r"```python\n(.*?)```", (root / page).read_text(), re.DOTALL)
    shown = [line for block in blocks for line in re.findall(r"print\(.*\)  # (.*)", block)]
    monkeypatch.chdir(root)
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    monkeypatch.setenv("TRITON_DEFAULT_FP_FUSION", "1")
    assert shown
    assert python("\n".join(blocks)).splitlines() == shown


def test_the_triton_example_runs(python, root, monkeypatch, tmp_path):
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    assert python((root / "crates/python/examples/triton_kernels.py").read_text()).startswith("The product matches")
