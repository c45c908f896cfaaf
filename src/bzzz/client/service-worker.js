// This worker shows that it is one's turn, when the server pushes that or a hidden page says so.

// The client is checked with a page's types, which have no word for a worker's scope.
const worker = /** @type {any} */ (self);

/** @typedef {{title: string, body: string, table: string, prompt: number}} Turn */

/** @param {string} path */
const addressOf = (path) => new URL(path, worker.registration.scope).href;

/**
 * Notes a turn, and says whether it is new. A worker is stopped between events, so a variable would forget.
 * @param {Turn} turn
 */
async function isNew({ table, prompt }) {
  const [told, address] = [await caches.open("turns"), addressOf(`t/${table}`)];
  const before = await (await told.match(address))?.text();
  await told.put(address, new Response(String(prompt)));
  return before !== String(prompt);
}

/**
 * @param {Turn} turn
 * @param {boolean} pushed
 */
async function notify(turn, pushed) {
  const fresh = await isNew(turn).catch(() => true);
  // Browsers end a subscription whose pushes show nothing, so a repeat takes the first one's place in silence.
  if (!fresh && !pushed) return;
  await worker.registration.showNotification(turn.title, {
    body: turn.body,
    tag: turn.table,
    icon: addressOf("static/icons/192.png"),
    renotify: fresh,
    silent: !fresh || null,
  });
}

/** @param {string} table */
async function openTable(table) {
  const address = addressOf(`t/${table}`);
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find((/** @type {{url: string}} */ { url }) => url.split(/[?#]/)[0] === address);
  await (page ? page.focus() : worker.clients.openWindow(address));
}

/** @type {(type: string, handle: (event: any) => Promise<unknown>) => void} */
const on = (type, handle) =>
  worker.addEventListener(type, (/** @type {any} */ event) => event.waitUntil(handle(event)));

on("install", () => worker.skipWaiting());
on("push", ({ data }) => notify(data.json(), true));
on("message", ({ data }) => notify(data, false));
on("notificationclick", ({ notification }) => {
  notification.close();
  return openTable(notification.tag);
});
