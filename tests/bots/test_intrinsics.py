import subprocess
import sys
from pathlib import Path

import pytest

import bzzz.bots

FOLDER = Path(bzzz.bots.__file__).parent
COMPILING = [
    ".".join(("bzzz.bots", *file.relative_to(FOLDER).with_suffix("").parts))
    for file in sorted(FOLDER.rglob("*.py"))
    if "bzzz.rules.jit.compile" in file.read_text()
]


@pytest.mark.parametrize("module", COMPILING)
def test_whatever_compiles_a_bot_can_use_its_records_when_imported_alone(module):
    code = f"import sys, {module}; print('bzzz.bots.runtime.intrinsics' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "True\n"
