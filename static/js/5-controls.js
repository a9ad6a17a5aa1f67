// @ts-check
// Menus that close by themselves, the Share and Copy buttons, rows of tabs, and the browser's time zone in a new lottery.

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

document.addEventListener("click", async (event) => {
  const button = /** @type {Element} */ (event.target).closest("[data-share]");
  if (!(button instanceof HTMLElement)) return;
  const { share: url = "", title } = button.dataset;
  // The sheet is the phone's own answer, and closing it is no failure.
  if (navigator.share) return navigator.share({ title, url }).catch(() => {});
  try {
    await navigator.clipboard.writeText(url);
    announce([words("link-copied")], false);
  } catch {
    // Only an https page may use the clipboard, so the link is shown instead.
    announce([url], true);
  }
});

document.addEventListener("click", async (event) => {
  const button = /** @type {Element} */ (event.target).closest("[data-copy]");
  if (!(button instanceof HTMLElement)) return;
  const { copy = "", done = "" } = button.dataset;
  const source = document.querySelector(copy);
  if (!(source instanceof HTMLElement)) return;
  try {
    await navigator.clipboard.writeText(source.innerText);
    announce([done], false);
  } catch {
    // Without the clipboard, the browser's own Copy is one press away.
    getSelection()?.selectAllChildren(source);
  }
});

for (const tab of document.querySelectorAll(".swipes > [aria-current]")) {
  if (tab instanceof HTMLElement) tab.parentElement?.scrollTo(tab.offsetLeft - innerWidth / 3, 0);
}

const zone = document.querySelector("input#time_zone[required]");
if (zone instanceof HTMLInputElement) zone.value ||= Intl.DateTimeFormat().resolvedOptions().timeZone;
