// Compiles every Python file under a folder to bytecode, with the very Python that will run it, and removes the source.
// Usage: node bytecode.mjs PYODIDE_FOLDER FOLDER
import { pathToFileURL } from "node:url";

const [pyodideFolder, root] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${pyodideFolder}/pyodide.mjs`).href);
const python = await loadPyodide();
python.mountNodeFS("/tmp", root);
python.runPython(`
import py_compile
from pathlib import Path

for source in list(Path("/tmp").rglob("*.py")):
    name = "/".join(source.parts[3:])
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile(source, source.with_suffix(".pyc"), name, True, optimize=2, invalidation_mode=mode)
    source.unlink()
`);
