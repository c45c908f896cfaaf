// This module fetches the client's files and starts it. It imports nothing, since a proxy may refuse any file.

/**
 * @typedef {object} Build
 * @property {string} version changes with the contents of any file
 * @property {boolean} site whether this is the static site, which has no server
 * @property {string[]} files
 * @property {{name: string, players: number[]}[]} rulesets the bundled ones
 * @property {{ruleset: number, game: number}} megabytes the largest file of each kind
 * @property {Record<string, string>} languages each language's own name, by its code, with the default first
 * @property {string[]} ladder the bots' names, weakest first
 * @property {Record<string, string>} aliases the levels that some bots' names stand for
 */

/** @type {Build} */
export const build = JSON.parse(document.getElementById("build")?.textContent ?? "{}");

/** A tunnel allows 200 requests in flight for all its visitors together, and a table needs about 100 files. */
const AT_ONCE = 6;
const RETRY_DELAYS_MS = [250, 500, 1000, 2000, 4000, 8000];
const RELOAD_INTERVAL_MS = 60_000;

/** @type {import("./lib/api.js").Transport | undefined} */
let transport;

const address = new URL(location.href);
const justReloaded = address.searchParams.has("version");
if (justReloaded) {
  address.searchParams.delete("version");
  history.replaceState(history.state, "", address);
}

/** @param {string} name */
export const fileUrl = (name) => new URL(name, import.meta.url).href;

/** Returns the version that the server has now if it is not this page's, and otherwise null. */
export async function newerVersion() {
  // The site may be offline, so a version counts there only once it has been downloaded whole.
  if (build.site) return (await transport?.newerVersion?.()) ?? null;
  try {
    // The query gets past a CDN that caches everything.
    const response = await fetch(`version.txt?${Date.now()}`, { signal: AbortSignal.timeout(5000) });
    const version = await response.text();
    return /^[0-9a-f]+$/.test(version) && version !== build.version ? version : null;
  } catch {
    return null;
  }
}

/**
 * Loads this page again, by an address that no cache has seen. It returns false if it is too soon to do so.
 * @param {string} version
 */
export function reloadAs(version) {
  // While old and new processes serve side by side, a reload may well bring the same page back.
  if (justReloaded && performance.now() < RELOAD_INTERVAL_MS) return false;
  const target = new URL(location.href);
  target.searchParams.set("version", version);
  location.replace(target);
  return true;
}

/**
 * Fetches one of this version's files, and tries again if a full proxy refuses it.
 * @param {string} name
 */
export async function fetchFile(name) {
  for (const milliseconds of RETRY_DELAYS_MS) {
    const response = await fetch(fileUrl(name)).catch(() => null);
    const content = await response?.text().catch(() => null);
    if (response?.ok && typeof content === "string") return content;
    if (response?.status === 404 && (await newerVersion())) break;
    // The delay is random, so that guests who were refused together do not come back together.
    await new Promise((resolve) => setTimeout(resolve, milliseconds * (1 + Math.random())));
  }
  throw new Error(`${name} could not be fetched`);
}

const preloaded = new Set();

/**
 * Brings some folders' files into the browser's cache, a few at a time. An import would ask for them all at once, and
 * would never ask again for one that was refused.
 * @param {string[]} folders "" stands for the files that are in no folder
 */
export async function preload(folders) {
  const wanted = build.files.filter((name) => folders.includes(name.match(/^(\w+)\//)?.[1] ?? ""));
  const waiting = wanted.filter((name) => !preloaded.has(name));
  const fetchInTurn = async () => {
    for (let name = waiting.shift(); name; name = waiting.shift()) {
      await fetchFile(name);
      preloaded.add(name);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, fetchInTurn));
}

async function retryStylesheet() {
  if (getComputedStyle(document.documentElement).getPropertyValue("--ink")) return;
  await fetchFile("style.css");
  await new Promise((onload, onerror) => {
    const link = { rel: "stylesheet", href: fileUrl("style.css"), onload, onerror };
    document.head.append(Object.assign(document.createElement("link"), link));
  });
}

async function boot() {
  await Promise.all([preload(["", "vendor", "lib", "transport", "device", "lobby"]), retryStylesheet()]);
  const transportUrl = fileUrl(build.site ? "engine/transport.js" : "transport/http.js");
  const [{ start }, chosen] = await Promise.all([import("./app.js"), import(transportUrl)]);
  transport = chosen;
  await start(chosen);
}

boot().catch(async (failure) => {
  console.warn(failure);
  const version = await newerVersion();
  if (version) reloadAs(version);
});
