// @ts-check
// A page with `data-live` is fetched again every so many seconds. A failed poll needs no message: the next tries again.

async function poll() {
  const interval = () => Number(document.querySelector("[data-live]")?.getAttribute("data-live") ?? 0);
  for (;;) {
    await new Promise((wake) => setTimeout(wake, (interval() || 2) * 1000));
    if (!interval() || document.hidden || document.querySelector("[aria-busy]")) continue;
    const pressesBefore = presses;
    // The server answers with no page if it has nothing to show yet.
    const shown = document.querySelector("[data-live]")?.getAttribute("data-version") ?? "";
    const fetched = await fetchPage(location.href, { headers: { "Potluck-Poll": shown } });
    if (fetched?.response.ok && !fetched.response.redirected && presses === pressesBefore)
      show(fetched.fresh, true);
  }
}

if (canSwap) poll();
