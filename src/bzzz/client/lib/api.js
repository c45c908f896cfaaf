// Requests to the server. Addresses are relative to the page's <base>, so that any sub-path works.
import { pause } from "./async.js";
import { has, language, say, t } from "./i18n.js";

/** @typedef {import("./i18n.js").Phrase} Phrase */
/** @typedef {{where: string, line?: number | null, phrase: Phrase}} Fault */
/** @typedef {{key?: string | null, signal?: AbortSignal, seconds?: number}} Options */

const RETRY_DELAYS_MS = [250, 500, 1000, 2000, 4000];

export class ApiError extends Error {
  /**
   * @param {number} status 0 if the server could not be reached
   * @param {{code: string, message?: string, phrase?: Phrase, faults?: Fault[]}} error
   */
  constructor(status, error) {
    super(error.message ?? error.code);
    this.status = status;
    this.code = error.code;
    this.phrase = error.phrase;
    this.faults = error.faults ?? [];
  }

  /** Whether the server was not reached, so that the request may or may not have been carried out. */
  get unreachable() {
    return this.status === 0 || this.status >= 502;
  }
}

/**
 * Where a fault is in its file, if that is known.
 * @param {Fault} fault
 */
export const placeOf = ({ where, line }) => (line ? t("fault.line", { line }) : where);

/**
 * What went wrong, in the language of the moment.
 * @param {unknown} error
 */
export function explain(error) {
  if (!(error instanceof ApiError)) {
    console.error(error);
    return t("app.unexpected");
  }
  if (error.phrase && has(error.phrase.key)) return say(error.phrase);
  if (error.unreachable) return t("app.unreachable");
  return t(error.status === 413 ? "app.too_large" : "app.unexpected");
}

/**
 * @param {string} method
 * @param {string} path such as `api/tables`
 * @param {unknown} [body] a Blob or File goes as it is, anything else as JSON
 * @param {Options} [options]
 * @returns {Promise<any>} JSON if the answer is JSON, a Blob if it is a PDF, and otherwise its text
 */
export async function request(method, path, body, options = {}) {
  for (const milliseconds of RETRY_DELAYS_MS) {
    try {
      return await requestOnce(method, path, body, options);
    } catch (error) {
      // Our own 429 says why. Any other is a full proxy's, which has passed nothing on, so any request can be repeated.
      if (!(error instanceof ApiError && error.status === 429 && error.code === "unexpected")) throw error;
    }
    await pause(milliseconds * (1 + Math.random()));
    if (options.signal?.aborted) throw new ApiError(0, { code: "unreachable" });
  }
  return requestOnce(method, path, body, options);
}

/** @type {(method: string, path: string, body: unknown, options: Options) => Promise<any>} */
async function requestOnce(method, path, body, { key, signal, seconds = 30 }) {
  const headers = new Headers({ "Accept-Language": language.value });
  if (key) headers.set("Authorization", `Bearer ${key}`);
  if (body !== undefined)
    headers.set("Content-Type", body instanceof Blob ? "application/octet-stream" : "application/json");
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, seconds * 1000);
  signal?.addEventListener("abort", abort);
  let response, answer;
  try {
    const sent = body instanceof Blob ? body : JSON.stringify(body);
    response = await fetch(path, { method, headers, body: sent, signal: stop.signal });
    const type = response.status === 204 ? "" : (response.headers.get("Content-Type") ?? "");
    answer = await (type.includes("json") ? response.json() : type.includes("pdf") ? response.blob() : response.text());
  } catch {
    throw new ApiError(0, { code: "unreachable" });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", abort);
  }
  if (!response.ok) throw new ApiError(response.status, answer?.error ?? { code: "unexpected" });
  return answer;
}

/** @type {(path: string, options?: Options) => Promise<any>} */
export const get = (path, options) => request("GET", path, undefined, options);

/** @type {(path: string, body?: unknown, options?: Options) => Promise<any>} */
export const post = (path, body = {}, options) => request("POST", path, body, options);

/** 128 random bits, which make a request safe to repeat. Plain http has no `crypto.randomUUID`. */
export function requestId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}
