// @ts-check
// Turns push on and off for this browser. Some of the browsers that the site supports have no push, so this is a script
// of its own. The root element's `data-push` says how things stand, and the styles show the part of a page that fits.

const PUSH_PATIENCE_MS = 15000;
const pushRoot = document.documentElement;
const hasPush = "serviceWorker" in navigator && "PushManager" in window && "Notification" in window;
/** @type {{ key: string, endpoint: string | null } | undefined} */
let pushState;

async function showPushState() {
  if (!document.querySelector("[data-if-push]")) return;
  if (!hasPush) return void (pushRoot.dataset.push = "missing");
  if (Notification.permission === "denied") return void (pushRoot.dataset.push = "blocked");
  pushState = await (await fetch("/settings/push.json")).json();
  const registration = await navigator.serviceWorker.getRegistration();
  const subscription = await registration?.pushManager.getSubscription();
  pushRoot.dataset.push = subscription && subscription.endpoint === pushState?.endpoint ? "on" : "off";
}

/** @returns {Promise<Record<string, string | undefined> | null>} Null if she does not allow it. */
async function subscribeToPush() {
  // First, as Safari asks only in direct answer to a press.
  if ((await Notification.requestPermission()) !== "granted") return null;
  await navigator.serviceWorker.register("/worker.js");
  const { pushManager } = await navigator.serviceWorker.ready;
  // An earlier one may have ended at its service, or be another diner's.
  await (await pushManager.getSubscription())?.unsubscribe();
  /** @type {PushSubscription} */
  const subscription = await new Promise((resolve, reject) => {
    pushManager
      .subscribe({ userVisibleOnly: true, applicationServerKey: pushState?.key })
      .then(resolve, reject);
    // Chrome waits without end for a service that it can't reach.
    setTimeout(reject, PUSH_PATIENCE_MS);
  });
  return { endpoint: subscription.endpoint, ...subscription.toJSON().keys };
}

document.addEventListener("click", async (event) => {
  const button = /** @type {Element} */ (event.target).closest("[data-if-push] button");
  if (!(button instanceof HTMLButtonElement) || !button.form || button.disabled) return;
  const { form } = button;
  button.disabled = true;
  form.setAttribute("aria-busy", "true");
  try {
    const fields = form.dataset.ifPush === "on" ? { endpoint: pushState?.endpoint } : await subscribeToPush();
    form.removeAttribute("aria-busy");
    if (!fields) return await showPushState();
    for (const [name, value] of Object.entries(fields)) form[name].value = value;
    form.requestSubmit();
  } catch {
    form.removeAttribute("aria-busy");
    pushRoot.dataset.push = "failed";
  } finally {
    button.disabled = false;
  }
});

const refreshPushState = () => showPushState().catch(() => {});
refreshPushState();
document.getElementById("page")?.addEventListener("moved", refreshPushState);
