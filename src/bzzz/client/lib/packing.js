// A link can carry a whole ruleset or record in its fragment, which a browser sends to no server.
import { build } from "../boot.js";
import { ApiError } from "./api.js";

/** @typedef {"ruleset" | "game"} Kind */

/** @type {(code: string, params?: import("./i18n.js").Params) => ApiError} */
const refusal = (code, params) => new ApiError(422, { code, phrase: { key: `app.link.${code}`, params } });

function checkBrowser() {
  if (!globalThis.CompressionStream) throw refusal("too_old");
}

/**
 * Returns a link to the home page that carries a file.
 * @type {(kind: Kind, file: BlobPart) => Promise<string>}
 */
export async function linkWith(kind, file) {
  checkBrowser();
  const packed = await new Response(new Blob([file]).stream().pipeThrough(new CompressionStream("gzip"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `${document.baseURI}#${kind}=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Returns the file that a link carries. It stops as soon as the file outgrows its format's limit.
 * @type {(kind: Kind, text: string) => Promise<Blob>}
 */
export async function unpack(kind, text) {
  checkBrowser();
  const megabytes = build.megabytes[kind];
  const chunks = [];
  let size = 0;
  try {
    // A chat program may take the sentence's last stop or bracket for part of the link.
    const base64 = text
      .replace(/[^\w-].*/s, "")
      .replaceAll("-", "+")
      .replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (each) => each.charCodeAt(0))]);
    const reader = packed.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      size += read.value.length;
      if (size > megabytes * 2 ** 20) break;
      chunks.push(read.value);
    }
  } catch {
    // The checksum at its end fails for a link that was cut short or changed.
    throw refusal("cut_short");
  }
  if (size > megabytes * 2 ** 20) throw refusal("too_large", { megabytes });
  return new Blob(chunks);
}
