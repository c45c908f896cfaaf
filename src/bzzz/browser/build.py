"""Writes the static site: `python -m bzzz.browser.build FOLDER`, in a clone where `npm install` has fetched Pyodide."""

import base64
import hashlib
import json
import shutil
import sys
from pathlib import Path

import platformdirs

from bzzz import client
from bzzz.browser.parts import Engine, Files, gather

PYODIDE = Path(__file__).parents[3] / "node_modules" / "pyodide"


def engine() -> Engine:
    return gather(PYODIDE, platformdirs.user_cache_path("bzzz", appauthor=False) / "site")


def site_files(engine: Engine) -> Files:
    """Returns every file of the site by its path."""
    # A name that no server knows keeps them from being unpacked or compressed again on the way.
    paths = {name: f"engine/{name}-{hashlib.sha256(part).hexdigest()[:12]}.bin" for name, part in engine.parts.items()}
    parts = {name: {"path": paths[name], "size": len(part)} for name, part in engine.parts.items()}
    build = client.build(site=True, more={"engine/parts.js": f"export const parts = {json.dumps(parts)};\n".encode()})
    files = build.site_files() | {paths[name]: part for name, part in engine.parts.items()}
    worker = files.pop(f"static/{build.version}/engine/sw.js")
    kept = {path: _integrity(content) for path, content in files.items() if path not in (paths["lab"], "version.txt")}
    site = {"version": build.version, "files": kept, "lab": paths["lab"]}
    files["sw.js"] = f"self.site = {json.dumps(site)};\n".encode() + worker
    licences = engine.licences | {name: text for name, text in build.files.items() if name.endswith("LICENSE")}
    files["licences.txt"] = b"\xef\xbb\xbf" + b"\n\n".join(
        b"======== %b ========\n\n%b" % (name.encode(), text) for name, text in sorted(licences.items())
    )
    return files


def _integrity(content: bytes) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(content).digest()).decode()}"


def write(files: Files, folder: Path) -> None:
    """Writes a site into a folder that is new, or in place of an earlier site."""
    if folder.exists() and any(folder.iterdir()):
        if not (folder / "sw.js").exists():
            sys.exit(f"{folder} holds something other than a site of BZZZ, so it is left as it is.")
        shutil.rmtree(folder)
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


if __name__ == "__main__":
    write(site_files(engine()), Path(sys.argv[1]))
    print(f"The site is in {sys.argv[1]}. To try it: python -m http.server --directory {sys.argv[1]}")
