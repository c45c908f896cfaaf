// The service worker behind notifications: a tap on one brings up its table. It caches and intercepts nothing.

// The client is checked with a page's types, which have no word for a worker's scope.
const worker = /** @type {any} */ (self);

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  const { data: url } = event.notification;
  event.notification.close();
  event.waitUntil(
    worker.clients.matchAll({ type: "window", includeUncontrolled: true }).then((/** @type {any[]} */ pages) => {
      const page = pages.find((open) => open.url === url);
      return page ? page.focus() : worker.clients.openWindow(url);
    }),
  );
});
