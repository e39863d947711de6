"""Runs a tinygrad convolution as gfx942 machine code on the emulator, and compares it with NumPy's."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tinygrad import Context, Tensor

import wavelift.tinygrad

wavelift.tinygrad.install()

random = np.random.default_rng(0)
images = random.standard_normal((2, 4, 12, 12), np.float32)
filters = random.standard_normal((8, 4, 3, 3), np.float32)
with Context(DEV="WAVELIFT::gfx942"):
    found = Tensor(images).conv2d(Tensor(filters), padding=1).relu().numpy()

windows = sliding_window_view(np.pad(images, [(0, 0), (0, 0), (1, 1), (1, 1)]), (3, 3), (2, 3))
expected = np.maximum(np.einsum("bchwij,fcij->bfhw", windows, filters), 0)
np.testing.assert_allclose(found, expected, atol=1e-5)
print("The convolution matches NumPy's.")
