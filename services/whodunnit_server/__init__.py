"""The services of a Whodunnit cluster. Nothing in here is public."""

import os

# Read when NumPy loads. Our matrices are small, and spare BLAS threads only spin on busy cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
