import os
import subprocess
import sys

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has an affinity to set")
def test_a_server_or_study_held_to_one_core_counts_one():
    done = subprocess.run(
        [sys.executable, "-c", "from bzzz.cores import usable_cores; print(usable_cores())"],
        preexec_fn=lambda: os.sched_setaffinity(0, {min(os.sched_getaffinity(0))}),
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout == "1\n"
