"""Counts the cores that this process may use."""

import math
import os
import sys
from contextlib import suppress
from pathlib import Path

_CGROUP = Path("/sys/fs/cgroup")
# These files hold a container's quota and its period, in versions 2 and 1 of control groups.
_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))


def usable_cores() -> int:
    """Returns the number of cores. On Linux, it honours the process's affinity and a container's quota."""
    if sys.platform != "linux":
        return os.cpu_count() or 1
    cores = len(os.sched_getaffinity(0))
    for names in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # With no quota, the file is missing, or says "max" or -1.
            quota, period = (int(word) for name in names for word in (_CGROUP / name).read_bytes().split())
            cores = min(cores, math.ceil(quota / period)) if quota > 0 else cores
    return cores
