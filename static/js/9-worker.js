// @ts-check
// A guest is only passing by, so only a diner's browser gets the worker. Without one, the site works as before.

if (page.dataset.me)
  addEventListener("load", () => navigator.serviceWorker?.register("/worker.js").catch(() => {}));
