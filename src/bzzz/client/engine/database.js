// What the site keeps in IndexedDB. `tables` has each table's changes and key, which every later release must read.
// `shown` has what pages were last told, to show again before the engine has started, and may be thrown away.
import { EngineError } from "./calls.js";

/** @typedef {{key?: string, changes: object[]}} StoredTable */

// Other sites may share this origin, each under a path of its own.
const NAME = `bzzz ${new URL("../../../", import.meta.url).pathname}`;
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

/** @type {(store: IDBObjectStore, id: string) => Promise<StoredTable>} */
const tableIn = async (store, id) => (await resultOf(store.get(id))) ?? { changes: [] };

/** @param {string} id */
export const readChanges = async (id) => (await transact("tables", "readonly", (store) => tableIn(store, id))).changes;

/**
 * Adds changes if the table is still at the version `after`, and says whether it was.
 * @type {(id: string, after: number, changes: object[]) => Promise<boolean>}
 */
export const appendChanges = (id, after, changes) =>
  transact("tables", "readwrite", async (store) => {
    const table = await tableIn(store, id);
    if (table.changes.length === after) store.put({ ...table, changes: [...table.changes, ...changes] }, id);
    return table.changes.length === after;
  });

/**
 * Stores a table's key, and any changes of which this device has only the beginning. It replaces no move.
 * @type {(id: string, key: string, changes?: object[]) => Promise<void>}
 */
export const keepTable = (id, key, changes = []) =>
  transact("tables", "readwrite", async (store) => {
    const stored = (await tableIn(store, id)).changes;
    const goesOn = JSON.stringify(changes.slice(0, stored.length)) === JSON.stringify(stored);
    store.put({ key, changes: goesOn ? changes : stored }, id);
  });

/** @param {string} id */
export const deleteTable = (id) => transact("tables", "readwrite", async (store) => void store.delete(id));

/** @returns {Promise<string[]>} */
export const tableIds = () => transact("tables", "readonly", (store) => resultOf(store.getAllKeys()));

/**
 * Returns those of these tables that are stored with their keys.
 * @type {(ids: string[]) => Promise<{id: string, key: string, changes: object[]}[]>}
 */
export const readTables = (ids) =>
  transact("tables", "readonly", async (store) => {
    const tables = await Promise.all(ids.map((id) => tableIn(store, id)));
    return tables.flatMap(({ key, changes }, place) => (key ? { id: ids[place], key, changes } : []));
  });
