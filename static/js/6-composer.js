// @ts-check
// The photos of a new note: each is shown, can be dropped, and is shrunk to what the server would keep of it.

const LONGER_SIDE = 1600;
/** A long menu keeps this width, so that it can still be read. */
const SHORTER_SIDE = 800;
/** Safari draws nothing on a larger canvas. */
const MOST_PIXELS = 16_000_000;

/** @typedef {{ row: HTMLElement, name: string, shrunk: Promise<Blob | null> }} ChosenPhoto */
/** @type {ChosenPhoto[]} */
let chosenPhotos = [];

/**
 * @param {File} file
 * @param {HTMLImageElement} picture
 * @returns {Promise<Blob | null>} Null for a file that is no picture.
 */
async function shrink(file, picture) {
  const isPicture = await new Promise((resolve) => {
    picture.onload = () => resolve(true);
    picture.onerror = () => resolve(false);
    picture.src = URL.createObjectURL(file);
  });
  if (!isPicture) return null;
  const [width, height] = [picture.naturalWidth, picture.naturalHeight];
  const wanted = Math.max(LONGER_SIDE / Math.max(width, height), SHORTER_SIDE / Math.min(width, height));
  const scale = Math.min(1, wanted, Math.sqrt(MOST_PIXELS / width / height));
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.round(width * scale), Math.round(height * scale)];
  const context = canvas.getContext("2d");
  if (!context) return file;
  // A JPEG would be black where the picture is clear.
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(picture, 0, 0, canvas.width, canvas.height);
  /** @type {Blob | null} */
  const small = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.86));
  canvas.width = 0;
  const serverReadsFile = /^image\/(jpeg|png|webp)$/.test(file.type);
  return small && (small.size < file.size || !serverReadsFile) ? small : file;
}

/**
 * @param {HTMLFormElement} form
 * @param {File} file
 */
function choosePhoto(form, file) {
  const { most = "", tooMany = "", unreadable = "" } = form.dataset;
  if (chosenPhotos.length >= Number(most)) return notePhotoProblem(form, tooMany, file);
  const pattern = /** @type {HTMLTemplateElement} */ (form.querySelector("template"));
  const row = /** @type {HTMLElement} */ (pattern.content.children[0].cloneNode(true));
  form.querySelector(".chosen-photos")?.append(row);
  const photo = {
    row,
    name: file.name,
    shrunk: shrink(file, /** @type {HTMLImageElement} */ (row.querySelector("img"))),
  };
  chosenPhotos.push(photo);
  row.querySelector("button")?.addEventListener("click", () => {
    dropPhoto(photo);
    /** @type {HTMLElement} */ (form.querySelector("[type=file]")).focus();
  });
  photo.shrunk.then((shrunk) => {
    if (shrunk) return;
    dropPhoto(photo);
    notePhotoProblem(form, unreadable, file);
  });
}

/** @param {ChosenPhoto} photo */
function dropPhoto(photo) {
  URL.revokeObjectURL(photo.row.querySelector("img")?.src ?? "");
  photo.row.remove();
  chosenPhotos = chosenPhotos.filter((other) => other !== photo);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} phrase With `#` for the file's name.
 * @param {File} [file]
 */
function notePhotoProblem(form, phrase, file) {
  const problem = Object.assign(document.createElement("p"), { className: "problem" });
  problem.textContent = phrase.replace("#", () => file?.name ?? "");
  form.querySelector(".photo-problems")?.append(problem);
}

/**
 * Puts the chosen photos in the picker's place, each with its description.
 * @param {FormData} fields
 */
async function addChosenPhotos(fields) {
  if (!fields.has("photo")) return;
  ["photo", "description"].forEach((name) => fields.delete(name));
  for (const { row, name, shrunk } of chosenPhotos) {
    const photo = await shrunk;
    if (!photo) continue;
    fields.append("description", row.querySelector("input")?.value ?? "");
    fields.append("photo", photo, name);
  }
}

const picker = document.querySelector(".photo-picker input");

if (canSwap && picker instanceof HTMLInputElement && picker.form) {
  const { form } = picker;
  const takeFiles = () => {
    form.querySelector(".photo-problems")?.replaceChildren();
    for (const file of [...(picker.files ?? [])]) choosePhoto(form, file);
    picker.value = "";
  };
  document.documentElement.classList.add("shrinks-photos");
  takeFiles();
  picker.addEventListener("change", takeFiles);
  form.addEventListener("reset", () => chosenPhotos.forEach(dropPhoto));
  // Changing the language draws the form afresh.
  page.addEventListener("shown", () =>
    form.querySelector(".chosen-photos")?.append(...chosenPhotos.map(({ row }) => row)),
  );
}
