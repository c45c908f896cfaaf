// Tapping a piece plays it if it can be played, and otherwise says what it is, or why it cannot.
import { post } from "../lib/api.js";
import { say } from "../lib/i18n.js";
import { announce } from "../lib/notices.js";
import { html, useEffect, useLayoutEffect, useRef, useState } from "../lib/ui.js";

/** @typedef {{title: string, text: string}} About */
/** @typedef {About & {box: DOMRect, why?: string}} Bubble */

/**
 * Makes a click handler. `act` is what the tap does, if it can do anything; `refused` is the move that it would
 * have made, of which the server is asked why not.
 * @typedef {(about: () => About, what?: {act?: (() => void) | false | null, refused?: import("../lib/types.js").Move | false | null}) => (event: Event) => void} Tap
 */

/**
 * @param {string | null} table its id
 * @param {unknown} moment an explanation goes away when this changes
 */
export function useExplanations(table, moment) {
  const [bubble, setBubble] = useState(/** @type {Bubble | null} */ (null));
  const [asking, setAsking] = useState(false);
  const close = () => setBubble(null);
  useEffect(close, [moment]);

  /** @type {Tap} */
  const tap =
    (about, { act, refused } = {}) =>
    async (event) => {
      event.stopPropagation();
      if (act && !asking) {
        close();
        return act();
      }
      const shown = { ...about(), box: /** @type {Element} */ (event.currentTarget).getBoundingClientRect() };
      setBubble(shown);
      setAsking(false);
      const answer =
        refused && !asking && (await post(`api/tables/${table}/why-not`, { move: refused }).catch(() => null));
      const why = answer?.says ? say(answer.says) : "";
      if (why) setBubble((current) => (current === shown ? { ...shown, why } : current));
      announce(`${why} ${shown.title}. ${shown.text}`);
    };
  return { bubble, tap, asking, setAsking, close };
}

/** @param {{bubble: Bubble, onClose: () => void}} props */
export function Explanation({ bubble, onClose }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (!ref.current) return;
    const { box } = bubble;
    const { offsetWidth: width, offsetHeight: height, style } = ref.current;
    const middle = box.left + box.width / 2;
    // The table's edges, not the window's, which may lie under a notch.
    const table = /** @type {Element} */ (ref.current.closest(".game")).getBoundingClientRect();
    const left = Math.max(table.left + 8, Math.min(middle - width / 2, table.right - width - 8));
    const above = box.top - Math.max(0, table.top) > height + 20;
    style.left = `${left}px`;
    style.top = `${above ? box.top - height - 10 : box.bottom + 10}px`;
    style.setProperty("--tail", `${middle - left}px`);
    ref.current.dataset.side = above ? "above" : "below";
  }, [bubble]);
  useEffect(() => {
    const endings = ["pointerdown", "focusin", "resize"];
    for (const ending of endings) addEventListener(ending, onClose);
    return () => endings.forEach((ending) => removeEventListener(ending, onClose));
  }, []);
  return html`
    <div class="bubble" ref=${ref}>
      ${bubble.why && html`<p class="bubble-why">${bubble.why}</p>`}
      <p><strong>${bubble.title}</strong></p>
      <p>${bubble.text}</p>
    </div>
  `;
}
