// With a keyboard, the focus goes to what can be done, and the arrow keys walk through it.
import { isTyping, modality } from "../lib/input.js";
import { useEffect, useLayoutEffect, useRef } from "../lib/ui.js";

/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

const canHover = matchMedia("(hover: hover)");

/** @param {string} selector */
const all = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @param {string} question changes whenever there is something else to do
 * @param {() => void} onEscape
 */
export function useKeyboard(question, onEscape) {
  const latest = useRef({ onEscape, unseen: /** @type {HTMLElement | null} */ (null) }).current;
  latest.onEscape = onEscape;

  useEffect(() => {
    /** @param {KeyboardEvent} event */
    function onKey(event) {
      if (document.querySelector("dialog[open]") || event.altKey || event.ctrlKey || event.metaKey) return;
      if (event.target instanceof Element && event.target.closest(".chat")) return;
      if (event.key === "Escape") return latest.onEscape();
      // Nobody means to press what they cannot see to have the focus, so the first key only shows it.
      const { unseen } = latest;
      latest.unseen = null;
      if (unseen === event.target && ["Enter", " "].includes(event.key)) {
        event.preventDefault();
        unseen?.blur();
        return unseen?.focus();
      }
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
    const afterHint = focused?.matches("[data-action=hint]");
    if (busyElsewhere || isTyping() || !(modality.keyboard || afterHint || focused === document.body)) return;
    const [first] = [
      ".game [data-first]",
      ".game .hinted",
      ".meadow .target.destination",
      ".game .target",
      ".prompt-buttons .answer",
    ].flatMap(all);
    // A screen reader is moved along too, but a finger or a mouse is shown no focus ring. Until either has been
    // used, as after a reload, a computer may be played by its keyboard. Enter also follows a hint.
    const focusVisible = modality.keyboard || ((modality.keyboard === null || afterHint) && canHover.matches);
    latest.unseen = focusVisible ? null : first;
    first?.focus(/** @type {FocusOptions} */ ({ preventScroll: !modality.keyboard, focusVisible }));
  }, [question]);
}
