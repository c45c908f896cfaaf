// This module keeps the file that this tab opened last, which outlasts a reload.
import { tab } from "../lib/storage.js";

/**
 * @param {ArrayBuffer} bytes
 * @returns {string} its id, which follows from its content, so that no address ever shows another file's game
 */
export function keepFile(bytes) {
  // A character for each byte, since only the server knows how the file is encoded.
  let content = "";
  let hash = 0;
  for (const byte of new Uint8Array(bytes)) {
    content += String.fromCharCode(byte);
    hash = (Math.imul(hash, 31) + byte) >>> 0;
  }
  const id = hash.toString(36);
  tab.save("file", { id, content });
  return id;
}

/** @param {string} id */
export const hasFile = (id) => tab.load("file", { id: null }).id === id;

export const keptFile = () => Uint8Array.from(tab.load("file", { content: "" }).content, (each) => each.charCodeAt(0));
