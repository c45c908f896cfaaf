// This module fetches records from finished tables, keeps the one that this tab opened, and downloads them.
import { get, post } from "../lib/api.js";
import { download } from "../lib/download.js";
import { tab } from "../lib/storage.js";
import { ownName } from "./newGame.js";
import { keyFor, peek } from "./savedGames.js";

/** @typedef {import("../lib/types.js").Entry & {position: import("../lib/types.js").Position}} Step */
/**
 * This is a record as the server replays it.
 * @typedef {object} Replay
 * @property {string[]} players
 * @property {import("../lib/types.js").Ruleset} ruleset
 * @property {Step[]} steps `steps[n]` is what stands after `n` moves
 * @property {Blob} file
 * @property {{moves: unknown[]}} record its public part, from which a table can play on
 * @property {string} [table] the id of the table at which it was played
 * @property {(string | null)[]} bots by seat, as far as they are known
 * @property {number[]} yours the seats that this device held, or in a file those that people did
 * @property {number | null} own the reader's seat, if that can be told
 */

/**
 * @param {BlobPart} bytes of a record's file
 * @returns {Promise<Replay>}
 */
export async function replay(bytes) {
  const file = new Blob([bytes]);
  const { entries, bots, people, ...record } = await post("api/replay", file, { seconds: 120 });
  const { players, ruleset } = record;
  const named = players.indexOf(ownName());
  const own = people.length === 1 ? people[0] : named >= 0 && !bots[named] ? named : null;
  return { players, ruleset, steps: entries, file, record, bots, yours: people, own };
}

/**
 * @param {string} id of a finished table
 * @returns {Promise<Replay>}
 */
export async function replayTable(id) {
  const [game, { yours }] = await Promise.all([recordOf(id).then(replay), peek(id, keyFor(id))]);
  return { ...game, table: id, yours, own: yours[0] ?? null };
}

/**
 * Returns the text of a finished table's record, with a move on each line.
 * @param {string} id
 */
export async function recordOf(id) {
  const { moves, ...rest } = await get(`api/tables/${id}/record`);
  const head = Object.entries(rest).map(([key, value]) => `  ${JSON.stringify(key)}: ${JSON.stringify(value)},\n`);
  const lines = moves.map((/** @type {unknown} */ move) => `    ${JSON.stringify(move)}`);
  return `{\n${head.join("")}  "moves": [\n${lines.join(",\n")}\n  ]\n}\n`;
}

/** @param {BlobPart} record */
export function downloadRecord(record) {
  const now = new Date();
  const parts = [now.getMonth() + 1, now.getDate(), now.getHours(), now.getMinutes()];
  const [month, day, hour, minute] = parts.map((part) => String(part).padStart(2, "0"));
  download(`bzzz-${now.getFullYear()}-${month}-${day}-${hour}${minute}.json`, record, "application/json");
}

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
