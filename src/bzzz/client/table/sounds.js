// This module makes quiet sounds, made on the spot from a few notes each.
import { useEffect } from "../lib/ui.js";

/** @typedef {keyof typeof TUNES} Sound */

// A sound has a wave, the seconds from one note to the next, how long each rings, and the notes in hertz.
const TUNES = /** @type {const} */ ({
  turn: ["sine", 0.13, 0.45, [659, 880]],
  token: ["triangle", 0.06, 0.07, [740, 620]],
  dice: ["triangle", 0.08, 0.05, [300, 420, 260, 380, 330]],
  bee: ["triangle", 0.05, 0.09, [196, 208, 196, 220]],
  points: ["sine", 0.07, 0.25, [988, 1319]],
  drum: ["triangle", 0.15, 0.14, [131, 131, 147]],
  open: ["sine", 0.02, 0.5, [392, 523, 659]],
  bloom: ["sine", 0.09, 0.5, [523, 659, 784, 1047]],
  droop: ["sine", 0.16, 0.4, [392, 349, 294]],
  end: ["sine", 0.15, 0.7, [523, 659, 784, 659, 784, 1047]],
});
const VOLUME = 0.06;
/** A sound that cannot start within this many milliseconds is dropped, or all would ring together at the next touch. */
const MAX_DELAY_MS = 500;
const GESTURES = ["touchend", "click", "keydown"];

/** @type {AudioContext | undefined} */
let audio;

function resumeAudio() {
  audio ??= new AudioContext();
  const context = audio;
  // Not only "suspended": after a lock or a call, an iPhone's is "interrupted".
  return context.state === "running" ? Promise.resolve(context) : context.resume().then(() => context);
}

/**
 * An iPhone starts and resumes sound only during a touch, and most sounds come later than that.
 * @param {boolean} wanted
 */
export function useAudioOnTouch(wanted) {
  useEffect(() => {
    if (!wanted || !("AudioContext" in window)) return;
    const touched = () => void resumeAudio().catch(() => {});
    for (const gesture of GESTURES) addEventListener(gesture, touched, { capture: true, passive: true });
    return () => {
      for (const gesture of GESTURES) removeEventListener(gesture, touched, { capture: true });
    };
  }, [wanted]);
}

/** @param {Sound} sound */
export function play(sound) {
  // Browsers allow no sound until the page has been touched, and Safari's Lockdown Mode none at all.
  if (navigator.userActivation?.hasBeenActive === false || !("AudioContext" in window)) return;
  const asked = Date.now();
  resumeAudio().then(
    (context) => Date.now() - asked < MAX_DELAY_MS && playNotes(context, sound),
    () => {},
  );
}

/** @type {(audio: AudioContext, sound: Sound) => void} */
function playNotes(audio, sound) {
  const [type, gap, duration, notes] = TUNES[sound];
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * gap;
    const note = new OscillatorNode(audio, { type, frequency });
    const envelope = new GainNode(audio, { gain: 0 });
    envelope.gain
      .setValueAtTime(0, start)
      .linearRampToValueAtTime(VOLUME, start + 0.01)
      .exponentialRampToValueAtTime(0.001, start + duration);
    note.connect(envelope).connect(audio.destination);
    note.start(start);
    note.stop(start + duration);
  }
}
