// @ts-check
// Shows each chosen photo beside its description. The content policy allows no blob: address, so it is drawn.

const THUMBNAIL_PIXELS = 128;

/** @param {HTMLInputElement} picker */
function showChosenPhotos(picker) {
  const descriptions = picker.form?.querySelector("details");
  if (!descriptions) return;
  const files = [...(picker.files ?? [])];
  descriptions.hidden = files.length === 0;
  descriptions.open = true;
  descriptions.querySelectorAll("label").forEach((label, position) => {
    label.querySelector("canvas")?.remove();
    label.hidden = position >= files.length;
    if (!label.hidden) label.prepend(thumbnail(files[position]));
  });
}

/**
 * It stays blank for a file that is no picture; the server says so when the note is posted.
 * @param {File} file
 */
function thumbnail(file) {
  const canvas = Object.assign(document.createElement("canvas"), { width: THUMBNAIL_PIXELS });
  createImageBitmap(file).then(
    (picture) => {
      canvas.height = (THUMBNAIL_PIXELS * picture.height) / picture.width;
      canvas.getContext("2d")?.drawImage(picture, 0, 0, canvas.width, canvas.height);
      picture.close();
    },
    () => {},
  );
  return canvas;
}

function refreshComposer() {
  const picker = document.querySelector(".photo-picker input");
  if (picker instanceof HTMLInputElement) showChosenPhotos(picker);
}

if (canSwap) {
  refreshComposer();
  page.addEventListener("shown", refreshComposer);
  document.addEventListener("change", (event) => {
    if (/** @type {Element} */ (event.target).matches(".photo-picker input")) refreshComposer();
  });
}
