// @ts-check
// Full screen and the space bar.

document.addEventListener("click", (event) => {
  const control = /** @type {Element} */ (event.target).closest("button, summary");
  if (!(control instanceof HTMLElement)) return;
  // Or the space bar would press it again.
  if (event.detail) control.blur();
  // A second press must not skip winners whom the room has yet to see.
  if (control.matches("[data-space]") && document.querySelector(".drumroll")?.getAnimations().length)
    event.preventDefault();
  if (control.matches("[data-full-screen]")) toggleFullScreen();
});

/** Before 16.4, Safari has only prefixed names for it, and an iPhone has none. */
function toggleFullScreen() {
  const prefixed = /** @type {any} */ (document);
  const root = prefixed.documentElement;
  if (prefixed.fullscreenElement ?? prefixed.webkitFullscreenElement) {
    (prefixed.exitFullscreen ?? prefixed.webkitExitFullscreen).call(document);
  } else {
    (root.requestFullscreen ?? root.webkitRequestFullscreen)?.call(root);
  }
}

document.addEventListener("keydown", (event) => {
  const reveal = document.querySelector("[data-space]");
  const hasOwnUse = document.activeElement?.matches("input:not([type=number]), select, button, summary");
  if (event.key !== " " || event.repeat || hasOwnUse || !(reveal instanceof HTMLElement)) return;
  event.preventDefault();
  reveal.click();
});
