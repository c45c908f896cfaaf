"""Finds the examples on a page of the manual."""

import re

_FILE_NAME = r"# (\w+\.\w+)\n"


def blocks(path, language):
    return re.findall(rf"^```{language}\n(.*?)^```", path.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def examples(path):
    return [block for block in blocks(path, "python") if not re.match(_FILE_NAME, block)]


def save_files(path, folder):
    """Saves each block whose first line is a comment with a file's name, as the reader is told to."""
    for block in blocks(path, r"\w+"):
        if name := re.match(_FILE_NAME, block):
            (folder / name[1]).write_text(block, encoding="utf-8")
