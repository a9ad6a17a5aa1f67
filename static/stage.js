// @ts-check
// The projector's full screen and space bar, and names as large as will fit.

const SMALLEST_PIXELS = 8;

/** The size is kept on the root, which a fetched page leaves alone. */
function fitNames() {
  const scene = document.querySelector("[data-fit]");
  if (!scene) return;
  /** @param {number} pixels */
  const fitsAt = (pixels) => {
    document.documentElement.style.setProperty("--fitted", `${pixels}px`);
    return scene.scrollHeight <= scene.clientHeight && scene.scrollWidth <= scene.clientWidth;
  };
  let [fits, tooLarge] = [SMALLEST_PIXELS, Math.ceil(innerHeight / 7)];
  while (tooLarge - fits > 1) {
    const middle = Math.floor((fits + tooLarge) / 2);
    if (fitsAt(middle)) fits = middle;
    else tooLarge = middle;
  }
  fitsAt(fits);
}

fitNames();
addEventListener("load", fitNames);
addEventListener("resize", fitNames);
document.getElementById("page")?.addEventListener("shown", fitNames);

document.addEventListener("click", (event) => {
  const control = /** @type {Element} */ (event.target).closest("button, summary");
  if (!(control instanceof HTMLElement)) return;
  // Or the space bar would press it again.
  if (event.detail) control.blur();
  // A second press must not skip winners whom the room has yet to see.
  if (control.matches("[data-space]") && document.querySelector(".drumroll")?.getAnimations().length)
    event.preventDefault();
  if (!control.matches("[data-full-screen]")) return;
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
});

document.addEventListener("keydown", (event) => {
  const reveal = document.querySelector("[data-space]");
  const hasOwnUse = document.activeElement?.matches("input:not([type=number]), select, button, summary");
  if (event.key !== " " || event.repeat || hasOwnUse || !(reveal instanceof HTMLElement)) return;
  event.preventDefault();
  reveal.click();
});
