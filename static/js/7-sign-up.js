// @ts-check
// Offers a free handle once a name is typed, unless the visitor has begun their own.

const signUp = document.querySelector("form[action='/signup']");
const nameBox = signUp?.querySelector("input#name");
const handleBox = signUp?.querySelector("input#handle");

if (nameBox instanceof HTMLInputElement && handleBox instanceof HTMLInputElement) {
  let offered = "";
  nameBox.addEventListener("change", async () => {
    const answer = await fetch(`/signup/handle?${new URLSearchParams({ q: nameBox.value })}`).catch(
      () => null,
    );
    const handle = answer?.ok ? await answer.text() : "";
    // A Wi-Fi's sign-in page may have answered instead of the site.
    if (!/^\w+$/.test(handle) || ![offered, ""].includes(handleBox.value)) return;
    handleBox.value = offered = handle;
    // Typing then replaces it.
    if (document.activeElement === handleBox) handleBox.select();
  });
}
