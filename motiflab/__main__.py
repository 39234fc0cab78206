"""The entry point of `motiflab` and `python -m motiflab`."""

import os

# Our matrices are small: more threads only spin. This has to come before NumPy is imported.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from motiflab.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
