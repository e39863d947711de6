"""Typical Triton kernels. The tests and the benchmark use them, and running this file multiplies two matrices."""

import numpy as np
import triton
import triton.language as tl
from triton.language.extra import libdevice

import wavelift.triton


@triton.jit
def add(x, y, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = at < n
    tl.store(out + at, tl.load(x + at, inside) + tl.load(y + at, inside), inside)


@triton.jit
def gelu(x, out, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    value = tl.load(x + at, at < n)
    tl.store(out + at, value * (0.5 + 0.5 * libdevice.erf(value * 0.70710678)), at < n)


@triton.jit
def softmax(x, out, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    at = tl.program_id(0) * width + columns
    row = tl.load(x + at, columns < width, float("-inf"))
    weights = tl.exp(row - tl.max(row))
    tl.store(out + at, weights / tl.sum(weights), columns < width)


@triton.jit
def layer_norm(x, gain, out, width, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    at = tl.program_id(0) * width + columns
    row = tl.load(x + at, inside, 0).to(tl.float32)
    centred = tl.where(inside, row - tl.sum(row) / width, 0)
    scale = tl.rsqrt(tl.sum(centred * centred) / width + 1e-5)
    tl.store(out + at, centred * scale * tl.load(gain + columns, inside), inside)


@triton.jit
def count_bins(x, counts, n, BLOCK: tl.constexpr):
    at = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    tl.atomic_add(counts + tl.load(x + at, at < n, 0), 1, at < n)


@triton.jit
def matmul(a, b, c, m, n, k, a_row, a_column, b_row, b_column, TILE: tl.constexpr, DEPTH: tl.constexpr):
    """c = a @ b. The strides of `a` and `b` are in elements."""
    rows = tl.program_id(0) * TILE + tl.arange(0, TILE)[:, None]
    columns = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    total = tl.zeros((TILE, TILE), tl.float32)
    for first in range(0, k, DEPTH):
        inner = first + tl.arange(0, DEPTH)
        left = tl.load(a + rows * a_row + inner[None, :] * a_column, (rows < m) & (inner[None, :] < k), 0.0)
        right = tl.load(b + inner[:, None] * b_row + columns * b_column, (inner[:, None] < k) & (columns < n), 0.0)
        total += tl.dot(left, right)
    tl.store(c + rows * n + columns, total, (rows < m) & (columns < n))


@triton.jit
def attention(q, k, v, out, length, TILE: tl.constexpr, HEAD: tl.constexpr):
    """softmax(q @ k.T / sqrt(HEAD)) @ v, for a length that is a multiple of TILE."""
    tile = tl.arange(0, TILE)[:, None] * HEAD + tl.arange(0, HEAD)[None, :]
    own = tl.program_id(0) * TILE * HEAD + tile
    queries = tl.load(q + own)
    peak = tl.full((TILE,), float("-inf"), tl.float32)
    mass = tl.zeros((TILE,), tl.float32)
    total = tl.zeros((TILE, HEAD), tl.float32)
    for first in range(0, length, TILE):
        scores = tl.dot(queries, tl.trans(tl.load(k + first * HEAD + tile))) * HEAD**-0.5
        new_peak = tl.maximum(peak, tl.max(scores, 1))
        weights = tl.exp(scores - new_peak[:, None])
        fade = tl.exp(peak - new_peak)
        total = total * fade[:, None] + tl.dot(weights.to(tl.float16), tl.load(v + first * HEAD + tile))
        mass = mass * fade + tl.sum(weights, 1)
        peak = new_peak
    tl.store(out + own, total / mass[:, None])


def main() -> None:
    random = np.random.default_rng(0)
    a = random.standard_normal((96, 80)).astype(np.float16)
    b = random.standard_normal((80, 112)).astype(np.float16)
    c = np.empty((96, 112), np.float32)
    grid = (triton.cdiv(96, 64), triton.cdiv(112, 64))
    wavelift.triton.emulate(matmul, mcpu="gfx942")[grid](a, b, c, 96, 112, 80, 80, 1, 112, 1, TILE=64, DEPTH=32)
    np.testing.assert_allclose(c, a.astype(np.float64) @ b, atol=1e-4)
    print("The product matches NumPy's.")


if __name__ == "__main__":
    main()
