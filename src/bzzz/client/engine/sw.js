// The site's service worker. The build puts it at the site's root, after a line that defines `site`.

// The client is checked with a page's types, which have no word for a worker's scope.
const scope = /** @type {any} */ (self);
/** @type {{version: string, files: Record<string, string>, lab: string}} `files` has each file's checksum. */
const { version, files, lab } = scope.site;

// Other sites may share this origin, each under a path of its own.
const PREFIX = `bzzz ${new URL(scope.registration.scope).pathname} `;
/** The engine's large files are named by their contents, and kept apart so that versions can share them. */
const PARTS = `${PREFIX}parts`;

/** @param {string} path */
const absolute = (path) => new URL(path, scope.registration.scope).href;

/** Fetches every file, and fails if any is missing or differs, so that a version is kept whole or not at all. */
async function install() {
  const [own, parts] = [await caches.open(PREFIX + version), await caches.open(PARTS)];
  const keep = async (/** @type {[string, string]} */ [path, integrity]) => {
    const cache = path.startsWith("engine/") ? parts : own;
    if (await cache.match(path)) return;
    // The query gets a file whose address never changes past a CDN.
    const address = path.includes(version) || cache === parts ? path : `${path}?${version}`;
    const response = await fetch(address, { integrity });
    // A server may redirect index.html to its folder, and a redirected response cannot answer a navigation.
    await cache.put(path, new Response(await response.blob(), { headers: response.headers }));
  };
  const waiting = Object.entries(files);
  const keepInTurn = async () => {
    for (let file = waiting.pop(); file; file = waiting.pop()) await keep(file);
  };
  await Promise.all(Array.from({ length: 6 }, keepInTurn));
  await own.put("parts.json", new Response(JSON.stringify([...Object.keys(files), lab].map(absolute))));
  await scope.skipWaiting();
}

/** Keeps this version and the one before it, which pages that are open still use. */
async function activate() {
  const names = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PARTS);
  const lists = await Promise.all(
    names.map(async (cacheName) => (await caches.match("parts.json", { cacheName }))?.json()),
  );
  const before = names.filter((name, place) => lists[place] && name !== PREFIX + version).at(-1);
  const used = new Set();
  for (const [place, name] of names.entries()) {
    if (name !== PREFIX + version && name !== before) await caches.delete(name);
    else for (const address of lists[place]) used.add(address);
  }
  const parts = await caches.open(PARTS);
  for (const request of await parts.keys()) if (!used.has(request.url)) await parts.delete(request);
  await scope.clients.claim();
}

/** @param {Request} request */
async function answer(request) {
  const address = request.url.split(/[?#]/)[0];
  const path = address === absolute("./") ? "index.html" : address;
  const kept = (await caches.match(path, { cacheName: PREFIX + version })) ?? (await caches.match(path));
  return kept ?? fetch(request);
}

scope.addEventListener("install", (/** @type {any} */ event) => event.waitUntil(install()));
scope.addEventListener("activate", (/** @type {any} */ event) => event.waitUntil(activate()));
scope.addEventListener("message", (/** @type {any} */ event) => event.ports[0]?.postMessage(version));
scope.addEventListener("fetch", (/** @type {any} */ event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
