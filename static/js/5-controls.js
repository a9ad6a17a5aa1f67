// @ts-check
// Menus that close by themselves, and the browser's time zone in a new lottery.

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
