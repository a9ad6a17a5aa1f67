// @ts-check
// Showing a fetched page in place of this one, and speaking to its reader.

document.documentElement.classList.add("scripted");

const page = /** @type {HTMLElement} */ (document.getElementById("page"));
const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));

/**
 * One of the translated phrases that the layout holds.
 * @param {string} name
 * @param {Document} within
 */
function words(name, within = document) {
  return within.getElementById("words")?.getAttribute(`data-${name}`) ?? "";
}

/**
 * @typedef {{ response: Pick<Response, "ok" | "status" | "url" | "redirected">, fresh: Document }} Fetched
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<Fetched | null>} Null if the request itself failed.
 */
async function fetchPage(url, options) {
  try {
    const response = await fetch(url, options);
    return { response, fresh: new DOMParser().parseFromString(await response.text(), "text/html") };
  } catch {
    return null;
  }
}

/**
 * As `fetchPage`, which can't tell how much has been sent.
 * @param {string} url
 * @param {FormData} body
 * @param {HTMLProgressElement} progress
 * @returns {Promise<Fetched | null>}
 */
function upload(url, body, progress) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    progress.value = 0;
    progress.hidden = false;
    request.upload.onprogress = ({ loaded, total }) => {
      // With no value, it shows that the server is at work.
      if (loaded < total) progress.value = loaded / total;
      else progress.removeAttribute("value");
    };
    request.onloadend = () => {
      const { status, responseURL, responseText } = request;
      const response = {
        status,
        ok: status >= 200 && status < 300,
        url: responseURL,
        redirected: responseURL !== url,
      };
      progress.hidden = true;
      resolve(
        status ? { response, fresh: new DOMParser().parseFromString(responseText, "text/html") } : null,
      );
    };
    request.open("POST", url);
    request.send(body);
  });
}

/**
 * Says whether it could: a proxy or a Wi-Fi's sign-in page may have answered instead of the site.
 * @param {Document} fresh
 * @param {boolean} isPoll
 */
function show(fresh, isPoll) {
  const freshPage = fresh.getElementById("page");
  if (!freshPage) return false;
  countDown(fresh);
  document.documentElement.lang = fresh.documentElement.lang;
  document.title = fresh.title;
  morph(page, freshPage, isPoll);
  page.dispatchEvent(new Event("shown"));
  return true;
}

/**
 * @param {(string | Node)[]} parts
 * @param {boolean} stays
 */
function announce(parts, stays) {
  const line = document.createElement("p");
  line.classList.toggle("stays", stays);
  line.append(...parts);
  notice.replaceChildren(...(line.textContent?.trim() ? [line] : []));
}

/**
 * Keeps some text for the next page in this tab. A browser may refuse, and then nothing is kept.
 * @param {string} key
 * @param {string} text Empty to forget it.
 */
function keep(key, text) {
  try {
    if (text) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
  } catch {}
}

/** @param {string} key */
function kept(key) {
  try {
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return "";
  }
}

if (kept("notice").trim()) announce([kept("notice")], false);
keep("notice", "");

/** @param {Document} within */
function countDown(within) {
  const [hour, day] = [3600, 86400];
  for (const time of within.querySelectorAll("time.countdown")) {
    const left = Math.max(
      0,
      Math.floor((Date.parse(time.getAttribute("datetime") ?? "") - Date.now()) / 1000),
    );
    /** @type {(phrase: string, amount: string | number) => string} */
    const say = (phrase, amount) => words(phrase, within).replace("#", String(amount));
    if (left >= 2 * day) time.textContent = say("days-left", Math.floor(left / day));
    else if (left >= 2 * hour) time.textContent = say("hours-left", Math.floor(left / hour));
    else
      time.textContent = say("time-left", `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
  }
}

countDown(document);
setInterval(countDown, 1000, document);
