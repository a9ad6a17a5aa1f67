// @ts-check
// While winners are on show and nobody is at the controls, the room need not see them.

const REST_MILLISECONDS = 4000;
let restTimer = 0;

function rest() {
  const isInUse = document.querySelector(".controls :is([open], input:focus)");
  if (isInUse || !document.querySelector(".showing")) wake();
  else document.documentElement.classList.add("resting");
}

function wake() {
  document.documentElement.classList.remove("resting");
  clearTimeout(restTimer);
  restTimer = window.setTimeout(rest, REST_MILLISECONDS);
}

wake();
addEventListener("pointermove", wake);
addEventListener("pointerdown", wake);
// The space bar runs the draw, and that needs no controls in sight.
addEventListener("keydown", (event) => {
  if (event.key !== " ") wake();
});
document.getElementById("page")?.addEventListener("shown", () => {
  if (!document.querySelector(".showing")) wake();
});
