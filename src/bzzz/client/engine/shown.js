// What pages were last told, so that a game that is reopened shows its board while the engine starts.
import { build } from "../boot.js";
import { resultOf, transact } from "./database.js";

const MOST_KEPT = 80;

/**
 * Returns what was kept under a name by this version, or else undefined.
 * @param {string} name
 */
export async function recall(name) {
  const kept = await transact("shown", "readonly", (store) => resultOf(store.get(name))).catch(() => null);
  return kept?.version === build.version ? kept.value : undefined;
}

/**
 * Keeps a value if there is room, and drops the oldest. Nothing is lost if it fails.
 * @type {(name: string, value: unknown) => Promise<void>}
 */
export const remember = (name, value) =>
  transact("shown", "readwrite", async (store) => {
    store.put({ value, version: build.version, at: Date.now() }, name);
    for (const old of (await resultOf(store.index("at").getAllKeys())).slice(0, -MOST_KEPT)) store.delete(old);
  }).catch(() => {});
