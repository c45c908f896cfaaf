import os
import subprocess
import sys

import pytest

from bzzz.rules import jitable
from bzzz.rules.jit.compile import compiled


@pytest.mark.slow
def test_compiled_rules_agree_with_uncompiled_ones_and_never_index_out_of_bounds(tmp_path):
    done = subprocess.run(
        [sys.executable, "-m", "tests.rules.compiled_games"],
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1", "BZZZ_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.stdout == "agreed\n", done.stderr


@compiled
def quadrupled(number):
    return doubled(doubled(number))


@jitable
def doubled(number):
    return 2 * number


def test_compiled_code_can_call_a_function_that_is_marked_below_it():
    assert quadrupled(3) == 12
