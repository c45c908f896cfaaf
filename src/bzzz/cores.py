"""How many cores this process may use."""

import os
import sys


def usable_cores() -> int:
    """On Linux, it honours the process's affinity and a container's quota."""
    if sys.platform == "linux":
        from loky import cpu_count

        return int(cpu_count())
    return os.cpu_count() or 1
