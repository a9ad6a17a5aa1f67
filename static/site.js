// @ts-check
// Everything works without this file. It posts marked forms in place, and keeps live pages fresh.

const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
const page = /** @type {HTMLElement} */ (document.getElementById("page"));
/** Counts presses, so that a poll begun before one can't undo it. */
let presses = 0;
/** When a row leaves, the next one slides under the pointer. The second half of a double click must miss it. */
let restsUntil = 0;

/**
 * Makes `old` look like `fresh`, keeping the elements that are alike, and so focus and typing.
 * @param {Node} old
 * @param {Node} fresh
 * @param {boolean} isPoll
 */
function morph(old, fresh, isPoll) {
  if (old.isEqualNode(fresh)) return;
  if (!(old instanceof Element && fresh instanceof Element) || identity(old) !== identity(fresh)) {
    old.parentNode?.replaceChild(fresh, old);
    return;
  }
  if (isPoll && old.hasAttribute("data-steady") && old.children.length === fresh.children.length) return;
  if (isPoll && old.hasAttribute("open")) fresh.setAttribute("open", "");
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  const [olds, freshes] = [[...old.childNodes], [...fresh.childNodes]];
  freshes.forEach((child, place) => (olds[place] ? morph(olds[place], child, isPoll) : old.append(child)));
  olds.slice(freshes.length).forEach((child) => child.remove());
}

/** @param {Element} element */
function identity(element) {
  return [element.tagName, element.getAttribute("id"), element.getAttribute("name")].join();
}

/**
 * @param {Document} fresh
 * @param {boolean} isPoll
 */
function show(fresh, isPoll) {
  countDown(fresh);
  morph(page, /** @type {HTMLElement} */ (fresh.getElementById("page")), isPoll);
}

/** @param {Response} response */
async function parse(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * @param {(string | Node)[]} words
 * @param {boolean} stays
 */
function announce(words, stays) {
  const line = document.createElement("p");
  line.classList.toggle("stays", stays);
  line.append(...words);
  notice.replaceChildren(...(line.textContent ? [line] : []));
}

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} button
 */
async function post(form, button) {
  const place = [...document.querySelectorAll("form[data-swap]")].indexOf(form);
  const body = new URLSearchParams(/** @type {any} */ (new FormData(form, button)));
  const response = await fetch(form.action, { method: "POST", body });
  const [fresh, landed] = [await parse(response), new URL(response.url)];

  if (landed.pathname === "/signin") {
    if (!document.querySelector("[action='/signout']")) return location.assign(landed);
    const link = Object.assign(document.createElement("a"), { href: landed.href, textContent: notice.dataset.signIn });
    return announce([`${notice.dataset.signedOut} `, link], true);
  }
  if (!response.ok) {
    const reason = fresh.querySelector("#reason, .problem")?.textContent ?? notice.dataset.offline ?? "";
    const field = [...form.querySelectorAll(".field")].pop();
    if (!field) return announce([reason], true);
    form.querySelector(".problem")?.remove();
    return field.after(Object.assign(document.createElement("p"), { className: "problem", role: "alert", textContent: reason }));
  }
  if (landed.pathname !== location.pathname) return location.assign(landed);

  history.replaceState(null, "", landed);
  announce([fresh.getElementById("notice")?.textContent ?? ""], false);
  show(fresh, false);
  if (button && (!button.isConnected || !button.checkVisibility())) {
    restsUntil = performance.now() + 600;
    const heir = document.querySelectorAll("form[data-swap]")[place]?.querySelector("button");
    (heir?.checkVisibility() ? heir : document.querySelector("main"))?.focus({ preventScroll: true });
  }
}

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!form.hasAttribute("data-swap")) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  presses += 1;
  await post(form, event.submitter).catch(() => announce([notice.dataset.offline ?? ""], true));
  presses += 1;
  form.ariaBusy = null;
});

document.addEventListener("click", async (event) => {
  const marked = /** @type {Element} */ (event.target).closest("[data-swap]");
  if (marked && event.detail && performance.now() < restsUntil) return event.preventDefault();
  if (!(marked instanceof HTMLAnchorElement)) return;
  // A new page would leave full screen.
  event.preventDefault();
  const response = await fetch(marked.href).catch(() => null);
  if (!response?.ok || response.redirected) return location.assign(marked.href);
  history.replaceState(null, "", marked.href);
  show(await parse(response), false);
});

/** A page with `data-live` is fetched again every so many seconds. */
async function poll() {
  const seconds = Number(document.querySelector("[data-live]")?.getAttribute("data-live") ?? 0);
  await new Promise((wake) => setTimeout(wake, (seconds || 2) * 1000));
  const before = presses;
  if (!seconds || document.hidden || document.querySelector("[aria-busy]")) return;
  const response = await fetch(location.href);
  const fresh = await parse(response);
  if (response.ok && !response.redirected && presses === before) show(fresh, true);
}

/** @param {Document} within */
function countDown(within) {
  const words = new Intl.RelativeTimeFormat(document.documentElement.lang);
  for (const time of within.querySelectorAll("time.countdown")) {
    const left = Math.max(0, Math.floor((Date.parse(time.getAttribute("datetime") ?? "") - Date.now()) / 1000));
    if (left >= 2 * 86400) time.textContent = words.format(Math.floor(left / 86400), "day");
    else if (left >= 2 * 3600) time.textContent = words.format(Math.floor(left / 3600), "hour");
    else time.textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  }
}

/** @param {Event} event */
function closeMenus(event) {
  const isEscape = event instanceof KeyboardEvent && event.key === "Escape";
  for (const menu of document.querySelectorAll("[data-closes][open]")) {
    const isInside = menu.contains(/** @type {Node} */ (event.target));
    if (isEscape && isInside) menu.querySelector("summary")?.focus();
    if (isEscape || !isInside) menu.removeAttribute("open");
  }
}

document.addEventListener("click", closeMenus);
document.addEventListener("keyup", closeMenus);

const zone = document.querySelector("input#time_zone");
if (zone instanceof HTMLInputElement) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;

countDown(document);
setInterval(countDown, 1000, document);
// A failed poll needs no message: the next one tries again.
(async () => {
  for (;;) await poll().catch(() => {});
})();
