"""Running the `bzzz` command as a user does."""

import os
import subprocess
import sys


def bzzz(*arguments, env=None, timeout=600, **options):
    """The finished process, with its text. No command may ever end in a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", "bzzz", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1"} | (env or {}),
        timeout=timeout,
        check=False,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done
