// This is the client's only way to the table service. What carries the requests is chosen in `boot.js`.
import { build } from "../boot.js";
import { canSay, has, say, t } from "./i18n.js";

/** @typedef {import("./i18n.js").Phrase} Phrase */
/** @typedef {{where: string, line?: number | null, phrase: Phrase}} Fault */
/** @typedef {{key?: string | null, signal?: AbortSignal, seconds?: number}} Options */

/**
 * A transport carries requests to the service and news back. Its paths are the API's, such as `api/tables`.
 * @typedef {object} Transport
 * @property {(method: string, path: string, body: unknown, options: Options) => Promise<any>} request sends a Blob as
 *   it is and any other body as JSON. It gives parsed JSON, a Blob for a PDF or else text, and throws an `ApiError`
 * @property {(path: string, key: string | null, listener: Listener) => Feed} follow follows the table at a path
 * @property {(path: string) => void} openInTab shows a document that the service writes
 * @property {import("./store.js").Store<EngineState>} [engine] this and the rest exist only on the static site
 * @property {() => void} [retry] starts the engine again after a failure
 * @property {() => Promise<string | null>} [newerVersion]
 * @property {typeof import("../engine/transport.js").tables} [tables] the tables that this browser stores
 */

/**
 * @typedef {object} EngineState
 * @property {"loading" | "ready" | "failed"} state
 * @property {number} loaded
 * @property {number} total
 * @property {"too_old" | "download" | "storage" | "crashed" | null} [code] why it failed
 */

/**
 * @typedef {object} Listener
 * @property {() => number} after gives the version that the listener has
 * @property {() => number} chatAfter gives the number of the last chat message that it has
 * @property {(message: any, after: number) => void} onMessage also gets the version that the message was asked after
 * @property {(error: ApiError) => void} onFailure
 */

/** @typedef {{wake: () => void, close: () => void}} Feed `wake` makes sure that news still arrives */

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server could not be reached
   * @param {{code: string, message?: string, phrase?: Phrase, faults?: Fault[]}} error
   */
  constructor(status, error) {
    super(error.message);
    this.status = status;
    this.code = error.code;
    this.phrase = error.phrase;
    this.faults = error.faults ?? [];
  }

  /** Says whether the server was not reached, so that the request may or may not have been carried out. */
  get unreachable() {
    return this.status === 0 || this.status >= 502;
  }
}

/**
 * Says where a fault is in its file, if that is known.
 * @param {Fault} fault
 */
export const placeOf = ({ where, line }) => (line ? t("fault.line", { line }) : where);

/**
 * Says what went wrong, in the language of the moment.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof ApiError)) {
    console.error(error);
    return t("app.unexpected");
  }
  // The page has only some of the texts, and the service words the others in the language of the request.
  if (error.phrase && canSay(error.phrase)) return say(error.phrase);
  if (error.phrase && error.message) return error.message;
  if (has(`app.error.${error.code}`)) return t(`app.error.${error.code}`);
  if (error.unreachable) return t(build.site ? "app.error.no_engine" : "app.unreachable");
  return t(error.status === 413 ? "app.too_large" : "app.unexpected");
}

/** @type {Transport} */
export let transport;

/** @param {Transport} chosen */
export function setTransport(chosen) {
  transport = chosen;
}

/** @type {(method: string, path: string, body?: unknown, options?: Options) => Promise<any>} */
export const request = (method, path, body, options = {}) => transport.request(method, path, body, options);

/** @type {(path: string, options?: Options) => Promise<any>} */
export const get = (path, options) => request("GET", path, undefined, options);

/** @type {(path: string, body?: unknown, options?: Options) => Promise<any>} */
export const post = (path, body = {}, options) => request("POST", path, body, options);

/** @type {Transport["follow"]} */
export const follow = (path, key, listener) => transport.follow(path, key, listener);

/** @type {Transport["openInTab"]} */
export const openInTab = (path) => transport.openInTab(path);

/** Returns 128 random bits in hexadecimal. Plain http has no `crypto.randomUUID`. */
export function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
