// @ts-check
// Shows a page of its own when there is no connection. It keeps that page and its styles, and nothing else: no other
// page, and no script. So nothing private stays on the phone, and no old script outlives an upgrade.

const worker = /** @type {ServiceWorkerGlobalScope & { kept: { version: string, paths: string[] } }} */ (
  /** @type {unknown} */ (self)
);

worker.addEventListener("install", (event) => {
  const keep = caches.open(worker.kept.version).then((cache) => cache.addAll(worker.kept.paths));
  event.waitUntil(keep.then(() => worker.skipWaiting()));
});

worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));

async function takeOver() {
  for (const version of await caches.keys()) {
    if (version !== worker.kept.version) await caches.delete(version);
  }
  // A page then need not wait for this worker to start.
  await worker.registration.navigationPreload?.enable();
  await worker.clients.claim();
}

worker.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  if (method !== "GET") return;
  const { pathname } = new URL(url);
  if (mode === "navigate") event.respondWith(fetchOr("/offline", event));
  else if (worker.kept.paths.includes(pathname)) event.respondWith(fetchOr(pathname, event));
});

/**
 * @param {string} keptPath
 * @param {FetchEvent} event
 * @returns {Promise<Response>}
 */
async function fetchOr(keptPath, event) {
  try {
    return (await event.preloadResponse) ?? (await fetch(event.request));
  } catch {
    return (await caches.match(keptPath, { ignoreVary: true })) ?? Response.error();
  }
}

worker.addEventListener("push", (event) => {
  /** @type {{ title: string, body: string, path: string, icon: string, language: string }} */
  const { title, body, path, icon, language } = event.data?.json();
  event.waitUntil(worker.registration.showNotification(title, { body, icon, lang: language, tag: path }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.tag));
});
