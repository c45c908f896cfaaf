// This transport reaches a server by HTTP. Paths are relative to the page's <base>, so that any sub-path works.
import { ApiError } from "../lib/api.js";
import { pause } from "../lib/async.js";
import { language } from "../lib/i18n.js";
import { Feed } from "./feed.js";

/** @typedef {import("../lib/api.js").Transport} Transport */

const RETRY_DELAYS_MS = [250, 500, 1000, 2000, 4000];

/** @type {Transport["request"]} */
export async function request(method, path, body, options) {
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

/** @type {Transport["follow"]} */
export const follow = (path, key, listener) => new Feed(path, key, listener);

/** @type {Transport["openInTab"]} */
export const openInTab = (path) => void open(path, "_blank", "noopener");

/** @type {Transport["request"]} */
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
