// @ts-check
// The files in this folder are served as one script, for the pages that a projector shows.
// This one makes names as large as will fit.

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
