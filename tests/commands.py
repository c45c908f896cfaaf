"""Runs the `bzzz` command as a user does."""

import io
import os
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout


def bzzz(*arguments, env=None, timeout=600, **options):
    """Returns the finished process, with its text. No command may ever end in a traceback."""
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


def bzzz_here(*arguments, cwd="."):
    """Does the same in this process, which saves importing the package and loading the compiled code again."""
    from bzzz.cli import main

    with chdir(cwd), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as error:
        try:
            main([*map(str, arguments)])
        except SystemExit as end:
            status = end.code
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), error.getvalue())
