// @ts-check
// Keeps a live code on the till's screen. It is ES5, for tablets that can't run the site's own script.
(function () {
  var EVERY_MILLISECONDS = 1500;
  var PATIENCE_MILLISECONDS = 8000;
  /** One lost answer is no reason to take the code away. */
  var FAILURES_ALLOWED = 2;

  var screen = /** @type {HTMLElement} */ (document.getElementById("screen"));
  var failures = 0;

  /** @param {string} shownId */
  function showOnly(shownId) {
    ["screen", "offline", "stopped"].forEach(function (id) {
      /** @type {HTMLElement} */ (document.getElementById(id)).hidden = id !== shownId;
    });
  }

  /** @param {XMLHttpRequest} request */
  function take(request) {
    var hasCode = request.status === 200 && request.responseText.indexOf("<div data-code=") === 0;
    if (hasCode) screen.innerHTML = request.responseText;
    if (hasCode || request.status === 204) {
      failures = 0;
      showOnly("screen");
    } else if (request.status === 200 || request.status === 403) {
      // The sign-in page has answered, or these staff no longer work here.
      showOnly("stopped");
    } else if (++failures > FAILURES_ALLOWED) {
      showOnly("offline");
    }
  }

  function poll() {
    var shown = /** @type {Element} */ (screen.firstElementChild).getAttribute("data-code");
    var request = new XMLHttpRequest();
    request.open("GET", screen.getAttribute("data-poll") + "?shown=" + shown);
    request.timeout = PATIENCE_MILLISECONDS;
    request.onloadend = function () {
      setTimeout(poll, EVERY_MILLISECONDS);
      take(request);
    };
    request.send();
  }

  // A browser lets go of the lock whenever the page is hidden, and may refuse it.
  function stayAwake() {
    if (navigator.wakeLock && !document.hidden) navigator.wakeLock.request("screen").catch(function () {});
  }

  document.addEventListener("visibilitychange", stayAwake);
  stayAwake();
  setTimeout(poll, EVERY_MILLISECONDS);
})();
