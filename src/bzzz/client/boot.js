// Fetches the client. It imports nothing, so that it still runs when a proxy refuses the other files.

/** A tunnel allows 200 requests in flight for everybody together, and a table has about 70 modules. */
const AT_ONCE = 6;
const RELOADS = 6;

/**
 * From the server: for the client's entry and for each page, its modules, each after those that it imports.
 * @type {Record<string, string[]>}
 */
const needs = JSON.parse(document.getElementById("modules")?.textContent ?? "{}");

/**
 * Imports a module. Left to itself, a browser would ask for all that it imports at once.
 * @param {string} name relative to this file
 * @returns {Promise<any>}
 */
export async function importModule(name) {
  const waiting = [...(needs[name] ?? [])];
  // No module may await at its top: Safari runs the importers of one too early when several imports are under way.
  const fetchInTurn = async () => {
    while (waiting.length) await import(`./${waiting.shift()}`);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, fetchInTurn));
  return import(`./${name}`);
}

/**
 * Loads the page again after a file was refused, since a browser never asks twice for a module that has failed.
 * It resolves only on giving up.
 * @returns {Promise<void>}
 */
export async function reloadWhenPossible() {
  for (let attempt = history.state?.reloads ?? 0; attempt < RELOADS; attempt++) {
    // At random, so that guests who were refused together do not come back together.
    await new Promise((resolve) => setTimeout(resolve, 250 * 2 ** attempt * (1 + Math.random())));
    // Reloading while the server is away would leave the browser's own error page.
    const reached = await fetch(import.meta.url, { method: "HEAD" }).then(
      ({ ok }) => ok,
      () => false,
    );
    if (!reached) continue;
    history.replaceState({ ...history.state, reloads: attempt + 1 }, "");
    location.reload();
    await new Promise(() => {});
  }
}

/** A page that has loaded starts again with all its reloads. */
export const noteLoaded = () =>
  void (history.state?.reloads && history.replaceState({ ...history.state, reloads: 0 }, ""));

async function boot() {
  if (!getComputedStyle(document.documentElement).getPropertyValue("--ink")) throw new Error("base.css did not load");
  await (await importModule("app.js")).start();
}

boot().catch((failure) => {
  console.warn(failure);
  return reloadWhenPossible();
});
