// What the site keeps in IndexedDB. `tables` has each table's changes, which every later release must read.
// `shown` has what pages were last told, to show again before the engine has started, and may be thrown away.
import { EngineError } from "./calls.js";

const NAME = "bzzz";
const FORMAT = 1;

/** @type {Promise<IDBDatabase> | null} */
let opening = null;

/** @returns {Promise<IDBDatabase>} */
const open = () =>
  new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, FORMAT);
    request.onupgradeneeded = () => {
      request.result.createObjectStore("tables");
      request.result.createObjectStore("shown").createIndex("at", "at");
    };
    request.onerror = () => reject(request.error);
    request.onsuccess = () => {
      // A later release may have to change the format while this tab is open.
      request.result.onversionchange = request.result.onclose = () => {
        request.result.close();
        opening = null;
      };
      resolve(request.result);
    };
  });

/**
 * Runs one transaction, and resolves once it is on disk. Tabs take turns, so each sees what the others have stored.
 * @template T
 * @param {"tables" | "shown"} name
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function transact(name, mode, work) {
  try {
    opening ??= open();
    const transaction = (await opening).transaction(name, mode, {
      durability: name === "tables" ? "strict" : "relaxed",
    });
    const done = new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return (await Promise.all([work(transaction.objectStore(name)), done]))[0];
  } catch (error) {
    opening = null; // Safari drops connections that have slept
    console.warn(error);
    const full = error instanceof Error && error.name === "QuotaExceededError";
    throw new EngineError(full ? "storage_full" : "storage_blocked");
  }
}

/** @type {(request: IDBRequest) => Promise<any>} */
export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {(store: IDBObjectStore, id: string) => Promise<object[]>} */
const changesIn = async (store, id) => (await resultOf(store.get(id))) ?? [];

/** @param {string} id */
export const readChanges = (id) => transact("tables", "readonly", (store) => changesIn(store, id));

/**
 * Adds changes if the table is still at the version `after`, and says whether it was.
 * @type {(id: string, after: number, changes: object[]) => Promise<boolean>}
 */
export const appendChanges = (id, after, changes) =>
  transact("tables", "readwrite", async (store) => {
    const stored = await changesIn(store, id);
    if (stored.length === after) store.put([...stored, ...changes], id);
    return stored.length === after;
  });

/** @returns {Promise<Record<string, object[]>>} */
export const exportTables = () =>
  transact("tables", "readonly", async (store) => {
    const [ids, changes] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    return Object.fromEntries(ids.map((/** @type {string} */ id, /** @type {number} */ place) => [id, changes[place]]));
  });

/**
 * Stores the tables that this device lacks, or has only the beginning of. It replaces no move.
 * @param {Record<string, object[]>} tables
 */
export const importTables = (tables) =>
  transact("tables", "readwrite", async (store) => {
    for (const [id, changes] of Object.entries(tables)) {
      const stored = await changesIn(store, id);
      if (JSON.stringify(changes.slice(0, stored.length)) === JSON.stringify(stored)) store.put(changes, id);
    }
  });
