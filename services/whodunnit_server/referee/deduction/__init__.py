"""The deduction notebook: every deal that fits the evidence, counted, and why each fact holds."""

import os

# Read when NumPy loads. Our matrices are small, and spare BLAS threads only spin on busy cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
