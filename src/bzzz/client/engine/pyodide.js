// Starts Python in a worker, with BZZZ in it.
import { addressOf, download, sizeOf } from "./download.js";

/** @typedef {import("./download.js").Part} Part */

const PREFIX = "/lib/python3.14/";
const TAR_BLOCK = 512;
/** Pyodide wants its standard library in a zip file. Ours is unpacked, which imports faster, so it gets this one. */
const EMPTY_ZIP = Uint8Array.from({ length: 22 }, (_, place) => [0x50, 0x4b, 5, 6][place] ?? 0);

/**
 * Writes the files of a tar archive into Python's folder.
 * @type {(FS: any, archive: ArrayBuffer) => void}
 */
function unpack(FS, archive) {
  const [bytes, decoder] = [new Uint8Array(archive), new TextDecoder()];
  /** @type {(start: number, length: number) => string} */
  const field = (start, length) => decoder.decode(bytes.subarray(start, start + length)).split("\0")[0];
  for (let at = 0; bytes[at]; ) {
    const [path, size] = [PREFIX + field(at, 100), Number.parseInt(field(at + 124, 12), 8)];
    FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    FS.writeFile(path, bytes.subarray(at + TAR_BLOCK, at + TAR_BLOCK + size), { canOwn: true });
    at += TAR_BLOCK * (1 + Math.ceil(size / TAR_BLOCK));
  }
}

/**
 * @param {Part[]} more archives to unpack besides Python's own library and BZZZ
 * @param {(loaded: number, total: number) => void} [onProgress]
 */
export async function startPython(more, onProgress) {
  /** @type {Part[]} */
  const names = ["loader", "runtime", "interpreter", "python", "bzzz", ...more];
  let loaded = 0;
  /** @param {number} bytes */
  const count = (bytes) => {
    loaded += bytes;
    onProgress?.(loaded, sizeOf(names));
  };
  // Each file is taken out of the list when it is used, since Pyodide keeps the functions below for ever.
  const files = await Promise.all(names.map((name) => download(name, count)));
  /** @param {ArrayBuffer} code */
  const asModule = (code) => import(URL.createObjectURL(new Blob([code], { type: "text/javascript" })));
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(files.splice(0, 2).map(asModule));
  const interpreter = files.splice(0, 1);
  // Pyodide fetches these two itself, and takes them in no other way.
  const fetchFromNetwork = globalThis.fetch;
  globalThis.fetch = async (address) =>
    String(address).endsWith(".wasm")
      ? new Response(interpreter.pop(), { headers: { "Content-Type": "application/wasm" } })
      : new Response(EMPTY_ZIP);
  try {
    return await loadPyodide({
      createPyodideModule,
      indexURL: new URL(".", addressOf("interpreter")).href,
      lockFileContents: { info: { abi_version: "2026_0" }, packages: {} },
      env: { PYTHONPATH: PREFIX, PYDANTIC_DISABLE_PLUGINS: "__all__" },
      fsInit: async (/** @type {any} */ FS) => {
        for (const archive of files) unpack(FS, archive);
      },
    });
  } finally {
    globalThis.fetch = fetchFromNetwork;
  }
}

/**
 * Copies bytes out of Python, which lends them only for the length of a call.
 * @param {any} bytes
 * @returns {Uint8Array}
 */
export const copied = (bytes) => bytes.toJs();
