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

// What she types in a form with `data-draft` outlasts a reload and a sign-in, in this tab, until it is sent.

const draftForm = document.querySelector("form[data-draft]");

if (canSwap && draftForm instanceof HTMLFormElement) {
  const key = `draft ${page.dataset.me} ${draftForm.getAttribute("action")}`;
  // Who may read it is as much a part of it as its words.
  const fields = () => [...draftForm.querySelectorAll("textarea"), ...draftForm.querySelectorAll("select")];
  const draft = new URLSearchParams(kept(key));
  if (draft.get("body") && !draftForm.querySelector("textarea")?.value) {
    for (const field of fields()) field.value = draft.get(field.name) ?? field.value;
    if (draft.get("photos") !== "0") notePhotoProblem(draftForm, draftForm.dataset.photosAgain ?? "");
  }
  const save = () => {
    const typed = fields().map(({ name, value }) => [name, value]);
    keep(key, String(new URLSearchParams([...typed, ["photos", String(chosenPhotos.length)]])));
  };
  draftForm.addEventListener("input", save);
  draftForm.addEventListener("change", save);
  draftForm.addEventListener("reset", () => keep(key, ""));
}

// Whoever signs in next is not to find it.
document.querySelector("[action='/signout']")?.addEventListener("submit", () => {
  try {
    sessionStorage.clear();
  } catch {}
});
