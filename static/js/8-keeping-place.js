// @ts-check
// A page with `data-pinned` has that address in the history, so that Back shows the same rows, and its plain one in
// the address bar, so that a reload shows what is new.

function unpin() {
  const address = new URL(location.href);
  if (!address.searchParams.has("pin")) return;
  address.searchParams.delete("pin");
  history.replaceState(null, "", address);
}

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || link?.target;
  if (link && !link.hash.endsWith("#main") && !opensElsewhere && page.dataset.pinned)
    history.replaceState(null, "", page.dataset.pinned);
});

addEventListener("pageshow", unpin);
page.addEventListener("moved", unpin);
