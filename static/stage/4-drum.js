// @ts-check
// A drum roll and a cymbal, made of filtered noise, for as long as the faces roll by.

const STROKES_PER_SECOND = 22;
const CYMBAL_SECONDS = 2;

/** @type {AudioContext | null} Null while the sound is off. A browser only lets a press turn it on. */
let speakers = null;

/**
 * One hit: a burst of noise above `hertz` that dies away.
 * @param {AudioContext} audio
 * @param {AudioBuffer} noise
 * @param {{ at: number, seconds: number, hertz: number, loudness: number }} hit
 */
function strike(audio, noise, { at, seconds, hertz, loudness }) {
  const source = new AudioBufferSourceNode(audio, { buffer: noise, loop: true });
  const tone = new BiquadFilterNode(audio, { type: "highpass", frequency: hertz });
  const volume = new GainNode(audio);
  volume.gain.setValueAtTime(loudness, at).exponentialRampToValueAtTime(0.001, at + seconds);
  source.connect(tone).connect(volume).connect(audio.destination);
  source.start(at, Math.random());
  source.stop(at + seconds);
}

/**
 * @param {AudioContext} audio
 * @param {number} seconds
 */
function playDrumRoll(audio, seconds) {
  const noise = audio.createBuffer(1, audio.sampleRate, audio.sampleRate);
  noise.copyToChannel(
    Float32Array.from({ length: noise.length }, () => Math.random() * 2 - 1),
    0,
  );
  const start = audio.currentTime;
  for (let after = 0; after < seconds; after += 1 / STROKES_PER_SECOND) {
    const loudness = 0.1 + (0.4 * after) / seconds;
    strike(audio, noise, { at: start + after, seconds: 0.15, hertz: 250, loudness });
  }
  strike(audio, noise, { at: start + seconds, seconds: CYMBAL_SECONDS, hertz: 4000, loudness: 0.7 });
}

/** A fetched page knows nothing of the choice. */
function showSoundChoice() {
  document.querySelector("[data-drum]")?.setAttribute("aria-pressed", String(speakers !== null));
}

document.getElementById("page")?.addEventListener("shown", showSoundChoice);

document.addEventListener("click", (event) => {
  if (!(event.target instanceof Element && event.target.closest("[data-drum]"))) return;
  speakers?.close();
  speakers = speakers ? null : new AudioContext();
  showSoundChoice();
  // So that the volume can be set before the room is listening.
  if (speakers) playDrumRoll(speakers, 0.6);
});

document.addEventListener("animationstart", ({ target }) => {
  if (speakers && target instanceof Element && target.matches(".drumroll"))
    playDrumRoll(speakers, parseFloat(getComputedStyle(target).animationDuration));
});
