// @ts-check
// A page with `data-live` is fetched again every so many seconds. A failed poll needs no message: the next tries again.

/** @param {string} name */
function liveSetting(name) {
  return document.querySelector("[data-live]")?.getAttribute(`data-${name}`) ?? "";
}

/** A page with `data-watch` has a cheaper address at which to ask first. */
async function mayHaveChanged() {
  if (!liveSetting("watch")) return true;
  const asked = await fetchPage(liveSetting("watch"));
  return asked?.response.status === 200 && asked.fresh.body.textContent !== liveSetting("version");
}

async function poll() {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, (Number(liveSetting("live")) || 2) * 1000));
    if (!liveSetting("live") || document.hidden || document.querySelector("[aria-busy]")) continue;
    const pressesBefore = presses;
    if (!(await mayHaveChanged())) continue;
    // The server answers with no page if it has nothing to show yet.
    const fetched = await fetchPage(location.href, { headers: { "Potluck-Poll": liveSetting("version") } });
    if (fetched?.response.ok && !fetched.response.redirected && presses === pressesBefore)
      show(fetched.fresh, true);
  }
}

if (canSwap) poll();
