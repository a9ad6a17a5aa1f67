// @ts-check
// Posts the forms marked `data-swap`, follows the links so marked, and shows the answer in place.

/** It came with Safari 15.4. An older browser may not say which button was pressed, so its forms stay plain. */
const canSwap = "structuredClone" in window;
/** How long after an answer is shown a press in the same place is still taken for the first one's twin. */
const TWIN_MILLISECONDS = 500;
const TWIN_PIXELS = 40;

/** Counts the starts and ends of presses, so that a poll that overlaps one can't undo it. */
let presses = 0;
/** @type {{ x: number, y: number } | null} Null for the keyboard. */
let lastClick = null;
/** @type {{ at: { x: number, y: number } | null, until: number } | null} */
let lastPress = null;

// By the time a double tap's second half lands, another button may have taken the first one's place.
document.addEventListener(
  "click",
  (event) => {
    lastClick = event.detail ? { x: event.clientX, y: event.clientY } : null;
    if (!lastPress || performance.now() > lastPress.until) return;
    const { at } = lastPress;
    const isTwin =
      at && lastClick ? Math.hypot(at.x - lastClick.x, at.y - lastClick.y) < TWIN_PIXELS : at === lastClick;
    if (!isTwin) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
  { capture: true },
);

document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" && event.key !== " ") lastPress = null;
});

document.addEventListener("submit", async (event) => {
  const form = /** @type {HTMLFormElement} */ (event.target);
  if (!canSwap || !form.hasAttribute("data-swap")) return;
  event.preventDefault();
  if (form.hasAttribute("aria-busy")) return;
  const press = { at: lastClick, until: Infinity };
  lastPress = press;
  presses += 1;
  form.setAttribute("aria-busy", "true");
  try {
    await post(form, /** @type {HTMLButtonElement | null} */ (event.submitter));
  } finally {
    form.removeAttribute("aria-busy");
    presses += 1;
    press.until = performance.now() + TWIN_MILLISECONDS;
  }
});

/**
 * @param {HTMLFormElement} form
 * @param {HTMLButtonElement | null} button
 */
async function post(form, button) {
  const fields = new FormData(form);
  if (form.matches(".composer")) await addChosenPhotos(fields);
  const body =
    form.enctype === "multipart/form-data" ? fields : new URLSearchParams(/** @type {any} */ (fields));
  if (button?.name) body.append(button.name, button.value);
  const progress = form.querySelector("progress");
  const fetched = await (progress && body === fields && fields.has("photo")
    ? upload(form.action, fields, progress)
    : fetchPage(form.action, { method: "POST", body }));
  form.querySelector("[data-until-next-press]")?.remove();
  if (!fetched) return announce([words("offline")], true);

  const { response, fresh } = fetched;
  const landed = new URL(response.url);
  // After a failed form, the address bar has that form's address and not the page's.
  const from = form.querySelector("[name=page]")?.getAttribute("value") ?? location.pathname;
  const isSamePage = [location.pathname, new URL(from, location.href).pathname].includes(landed.pathname);
  const asksToSignIn =
    (landed.pathname === "/signin" && !isSamePage) ||
    (fresh.querySelector("#unsent") && !fresh.querySelector("[data-me]"));
  if (asksToSignIn && page.dataset.me) {
    const link = Object.assign(document.createElement("a"), {
      href: `/signin?${new URLSearchParams({ next: from })}`,
      textContent: words("sign-in"),
    });
    return announce([`${words("signed-out")} `, link], true);
  }
  if (response.redirected && !(response.ok && isSamePage)) {
    // The fetch has used the notice up, and Back must not find the form still full.
    keep("notice", fresh.getElementById("notice")?.textContent ?? "");
    if (response.ok) form.reset();
    return location.assign(landed);
  }
  if (!response.ok)
    return complain(form, fresh.querySelector("#reason, .problem")?.textContent ?? words("unclear"));

  // Focus stays in the form's own part of the page: in the footer, the next key would switch the language.
  const region = form.closest("main, footer") ?? page;
  const place = [...region.querySelectorAll("form[data-swap]")].indexOf(form);
  if (!show(fresh, false)) return complain(form, words("unclear"));
  history.replaceState(null, "", landed);
  page.dispatchEvent(new Event("moved"));
  announce([fresh.getElementById("notice")?.textContent ?? ""], false);
  if (form.isConnected) form.reset();
  if (button && !isShown(button)) {
    const heir = region.querySelectorAll("form[data-swap]")[place]?.querySelector("button");
    (heir && isShown(heir) ? heir : document.querySelector("main"))?.focus({ preventScroll: true });
  }
}

/**
 * Beside the form's fields if it has any, where it stays until the form is next sent.
 * @param {HTMLFormElement} form
 * @param {string} reason
 */
function complain(form, reason) {
  const field = [...form.querySelectorAll(".field")].pop();
  if (!field?.isConnected) return announce([reason], true);
  const problem = Object.assign(document.createElement("p"), { className: "problem", textContent: reason });
  problem.setAttribute("role", "alert");
  problem.setAttribute("data-until-next-press", "");
  field.after(problem);
  announce([], false);
}

/** @param {Element} element */
function isShown(element) {
  return element.getClientRects().length > 0 && !element.closest("details:not([open])");
}

// A new page would leave full screen.
document.addEventListener("click", async (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[data-swap]");
  if (!canSwap || !(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  const { href } = link;
  presses += 1;
  const fetched = await fetchPage(href);
  presses += 1;
  if (fetched?.response.ok && !fetched.response.redirected && show(fetched.fresh, false)) {
    history.replaceState(null, "", href);
  } else {
    location.assign(href);
  }
});
