// @ts-check
// The draw page's full screen and space bar.

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLElement) || !target.hasAttribute("data-full-screen")) return;
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen();
  // Or the space bar would press this button again.
  target.blur();
});

document.addEventListener("keydown", (event) => {
  const reveal = document.querySelector("[data-space]");
  const hasOwnUse = document.activeElement?.matches("input, button, summary");
  if (event.key !== " " || event.repeat || hasOwnUse || !(reveal instanceof HTMLElement)) return;
  event.preventDefault();
  reveal.click();
});
