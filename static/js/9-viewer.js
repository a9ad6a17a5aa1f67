// @ts-check
// In the viewer, moving among photos adds nothing to the history, and closing it goes back to where it was opened.

const closer = document.querySelector(".viewer [data-back]");

if (closer instanceof HTMLElement) {
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (link === closer && history.length > 1 && document.referrer.startsWith(`${location.origin}/`)) {
      event.preventDefault();
      history.back();
    } else if (link?.hash) {
      event.preventDefault();
      location.replace(link.href);
    }
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") closer.click();
  });
}
