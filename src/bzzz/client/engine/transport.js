// This transport reaches the table service in a worker of this very page, for the site that has no server.
import { ApiError } from "../lib/api.js";
import { pause } from "../lib/async.js";
import { download } from "../lib/download.js";
import { language } from "../lib/i18n.js";
import { Store } from "../lib/store.js";
import { EngineError, Remote } from "./calls.js";
import * as database from "./database.js";
import { keepOffline } from "./offline.js";
import { recall, remember } from "./shown.js";

export { newerVersion } from "./offline.js";

/** @typedef {import("../lib/api.js").Transport} Transport */
/** @typedef {{state: "loading" | "ready" | "failed", loaded: number, total: number, code?: string}} Engine */

/** The answers to these follow from the request alone, and a board cannot be drawn without them. */
const UNCHANGING = /^api\/(tables\/[\w-]+\/ruleset\?setups=\d+|art\/sprite|guide\/\w+|rulesets\/(?!check)\w+)$/;
const POLL_SECONDS = 20;
const RETRY_MS = 1000;
/** This is the smallest module that uses SIMD, which the search needs. */
const SIMD = "AGFzbQEAAAABBQFgAAF7AwIBAAoKAQgAQQD9D/1iCw==";

export const engine = new Store(/** @type {Engine} */ ({ state: "loading", loaded: 0, total: 1 }));
/** This holds the code with which the browser refused to store the latest move, or "" if it stored it. */
const storing = new Store("");

const worker = new Remote("tables-worker.js", ({ refusal, ...progress }) => {
  if (refusal === undefined) engine.set({ ...engine.value, ...progress });
  else if (refusal !== storing.value) storing.set(refusal);
});

const canRun = () =>
  "DecompressionStream" in globalThis &&
  globalThis.WebAssembly?.validate(Uint8Array.from(atob(SIMD), (letter) => letter.charCodeAt(0)));

/** @param {unknown} error */
function fail(error) {
  const code = error instanceof EngineError ? error.code.replace(/^storage_.*/, "storage") : "crashed";
  worker.stop();
  engine.set({ ...engine.value, state: "failed", code });
}

/** Starts the engine, or starts it again after a failure. Requests that were waiting for it go on. */
export async function retry() {
  engine.set({ state: "loading", loaded: 0, total: 1 });
  try {
    if (!canRun()) throw new EngineError("too_old");
    await Promise.all([worker.call("start"), database.readChanges("")]);
    engine.set({ ...engine.value, state: "ready" });
    keepOffline();
  } catch (error) {
    fail(error);
  }
}

const ready = () =>
  new Promise((resolve) => {
    if (engine.value.state === "ready") return resolve(null);
    const stop = engine.follow(() => engine.value.state === "ready" && resolve(stop()));
  });

/** @type {(code: string, status?: number) => ApiError} */
const refusal = (code, status = 409) => new ApiError(status, { code, phrase: { key: `error.${code}` } });

/** @type {Transport["request"]} */
export async function request(method, path, body, options) {
  if (!UNCHANGING.test(path)) return ask(method, path, body, options);
  const name = `${path} ${JSON.stringify(body)}`;
  const answer = (await recall(name)) ?? (await ask(method, path, body, options));
  remember(name, answer);
  return answer;
}

/** @type {Transport["request"]} */
async function ask(method, path, body, { key, signal }) {
  const sent = body instanceof Blob ? body : new Blob([JSON.stringify(body) ?? ""]);
  const [content] = await Promise.all([sent.arrayBuffer(), ready()]);
  let answer;
  try {
    signal?.throwIfAborted();
    answer = await worker.call("request", [method, path, key ?? "", language.value, new Uint8Array(content)], signal);
  } catch (error) {
    if (!signal?.aborted && engine.value.state === "ready") fail(error);
    throw new ApiError(0, { code: "unreachable" });
  }
  const [status, type, text] = answer;
  const value = type.includes("json") ? JSON.parse(text) : text;
  if (status >= 400) throw new ApiError(status, value.error);
  // A browser writes the page's own copy of a key to disk up to a minute later, and may be killed before that.
  if (value?.id && value.key) await tables.keep(value.id, value.key);
  return value;
}

/** @type {Transport["follow"]} */
export function follow(path, key, listener) {
  const closed = new AbortController();
  const stop = storing.follow(() => storing.value && listener.onFailure(refusal(storing.value, 503)));
  poll(path, key, listener, closed.signal).finally(stop);
  return { wake() {}, close: () => closed.abort() };
}

/** @type {(...values: [...Parameters<Transport["follow"]>, AbortSignal]) => Promise<void>} */
async function poll(path, key, listener, signal) {
  const name = `${path} ${key}`;
  let [shown, wait] = [await recall(name), 0];
  const starting = engine.value.state !== "ready" && !listener.after() && !signal.aborted;
  if (shown && starting) listener.onMessage({ ...shown, now: Date.now() / 1000 }, 0);
  while (!signal.aborted) {
    const after = listener.after();
    try {
      const message = await ask("GET", `${path}/updates?after=${after}&wait=${wait}`, undefined, { key, signal });
      if (signal.aborted) return;
      listener.onMessage(message, after);
      wait = POLL_SECONDS;
      const earlier = after ? (shown?.events.slice(0, after) ?? []) : [];
      if (earlier.length < after) shown = await ask("GET", `${path}/updates`, undefined, { key, signal });
      else shown = { view: message.view, events: [...earlier, ...message.events] };
      shown = withoutOldPositions(shown);
      remember(name, shown);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      if (!signal.aborted) listener.onFailure(error);
      wait = 0;
      await pause(RETRY_MS);
    }
  }
}

/** @param {{view: object, events: import("../lib/types.js").Entry[]}} message */
const withoutOldPositions = ({ view, events }) => ({
  view,
  events: [...events.slice(0, -1).map(({ position, snapshots, ...entry }) => entry), ...events.slice(-1)],
});

/**
 * Downloads the document, since a tab made from it would inherit the page's policy, which forbids its styles.
 * @type {Transport["openInTab"]}
 */
export async function openInTab(path) {
  download("bzzz-report.html", await request("GET", path, undefined, {}), "text/html");
}

/** @type {<A extends unknown[], T>(use: (...values: A) => Promise<T>) => (...values: A) => Promise<T>} */
const refusing =
  (use) =>
  (...values) =>
    use(...values).catch(({ code }) => Promise.reject(refusal(code)));

export const tables = {
  ids: refusing(database.tableIds),
  read: refusing(database.readTables),
  keep: refusing(database.keepTable),
  delete: refusing(database.deleteTable),
};

retry();
