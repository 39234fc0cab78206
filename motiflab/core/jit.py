"""Compilation of the loops that NumPy cannot vectorise."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile on first use, release the GIL, and keep the machine code on disk if there is a place for it.

    A kernel may call only kernels of its own file, because numba's cache notices no change in any other.
    """
    try:
        return cast(F, numba.njit(function, nogil=True, cache=True, error_model="numpy"))
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return cast(F, numba.njit(function, nogil=True, error_model="numpy"))
