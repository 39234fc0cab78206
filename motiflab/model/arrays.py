"""Names for the three kinds of array in use."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Codes = NDArray[np.uint8]
"""Letters as their places in an alphabet; the alphabet's size stands for any other letter."""
