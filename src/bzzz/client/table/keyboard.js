// With a keyboard, the focus goes to what can be done, and the arrow keys walk through it.
import { modality } from "../lib/modality.js";
import { useEffect, useLayoutEffect, useRef } from "../lib/ui.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @param {string} question changes whenever there is something else to do
 * @param {() => void} onEscape
 */
export function useKeyboard(question, onEscape) {
  const latest = useRef({ onEscape }).current;
  latest.onEscape = onEscape;

  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function onKey(event) {
      if (document.querySelector("dialog[open]") || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.target instanceof Element && event.target.closest(".chat")) return;
      if (event.key === "Escape") return latest.onEscape();
      // A key held down may run through a stack of tokens, but not through one question after another.
      if (event.repeat && event.key === "Enter" && !document.activeElement?.matches(".heap"))
        return event.preventDefault();
      const choices = all(".game .target, .prompt-buttons .answer, .game .heap:focus");
      if (!Object.hasOwn(ARROWS, event.key) || !choices.length) return;
      event.preventDefault();
      const here = choices.indexOf(/** @type {HTMLElement} */ (document.activeElement));
      choices.at(here < 0 ? 0 : (here + ARROWS[event.key]) % choices.length)?.focus();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  useLayoutEffect(() => {
    // Someone who is reading the players, the log, the chat or a dialog is left in peace.
    const focused = document.activeElement;
    const busyElsewhere = focused?.closest(".game-bar, .mats, .chat, dialog");
    if (busyElsewhere || !(modality.keyboard || focused === document.body)) return;
    const [first] = [
      ".game [data-first]",
      ".meadow .target.destination",
      ".game .target",
      ".prompt-buttons .answer",
    ].flatMap(all);
    // A screen reader is moved along too, but a finger or a mouse is shown no focus ring. Until either has been
    // used, as after a reload, a computer may be played by its keyboard.
    const focusVisible = modality.keyboard ?? matchMedia("(hover: hover)").matches;
    first?.focus(/** @type {FocusOptions} */ ({ preventScroll: !modality.keyboard, focusVisible }));
  }, [question]);
}
