// This worker shows what the server pushes, and what a hidden page asks it to.

// The client is checked with a page's types, which have no word for a worker's scope.
const worker = /** @type {any} */ (self);

/**
 * It replaces the notification with the same `tag`, which starts with its table's id. The same `prompt` marks a repeat.
 * @typedef {{title: string, body: string, tag: string, prompt: number}} News
 */

/** @param {string} path */
const addressOf = (path) => new URL(path, worker.registration.scope).href;

/**
 * Notes it, and says whether it is new. A worker is stopped between events, so a variable would forget.
 * @param {News} news
 */
async function isNew({ tag, prompt }) {
  const [told, address] = [await caches.open("turns"), addressOf(`t/${tag}`)];
  const before = await (await told.match(address))?.text();
  await told.put(address, new Response(String(prompt)));
  return before !== String(prompt);
}

/**
 * @param {News} news
 * @param {boolean} pushed
 */
async function notify(news, pushed) {
  const fresh = await isNew(news).catch(() => true);
  // Browsers end a subscription whose pushes show nothing, so a repeat takes the first one's place in silence.
  if (!fresh && !pushed) return;
  await worker.registration.showNotification(news.title, {
    body: news.body,
    tag: news.tag,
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
  return openTable(notification.tag.split(" ")[0]);
});
