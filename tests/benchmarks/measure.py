"""Clocks that the benchmarks share."""

import os
import resource
import subprocess
import time

import numpy as np


def cpu_seconds():
    """Of this process and the children that it has waited for."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed_once(work, *arguments, **options):
    """The CPU time, and the result."""
    start = cpu_seconds()
    result = work(*arguments, **options)
    return cpu_seconds() - start, result


def timed(work, *arguments, repeats=5):
    """The median CPU time, and the result."""
    runs = [timed_once(work, *arguments) for _ in range(repeats)]
    return np.median([seconds for seconds, _ in runs]), runs[-1][1]


def as_process(*command, **options):
    """CPU seconds and peak megabytes. The peak is at least that of the caller when it started the process."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **options)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
