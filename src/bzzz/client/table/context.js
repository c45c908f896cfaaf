// This module says what every part of the table may know.
import { createContext, html, useContext, useMemo } from "../lib/ui.js";

/** @typedef {import("../lib/i18n.js").Phrase} Phrase */
/** @typedef {{title: Phrase, use: Phrase, about: Phrase[], next: Phrase[]}} LandmarkWords */

/**
 * The server makes these words in `bzzz.game.text.explanations`.
 * @typedef {object} Board
 * @property {string[][]} beds the ids of the fixed flowers, with twins together
 * @property {number[][]} families the indices of the beds, with those that ask for the same colours together
 * @property {LandmarkWords[]} combs by the number of finished combs; the last lasts
 * @property {LandmarkWords} branch
 * @property {Record<string, Phrase[] | undefined>} phases what this ruleset adds to their explanations
 * @property {Record<string, Phrase[] | undefined>} lessons likewise
 */

/** @typedef {Pick<TableState, "conditions" | "board">} Words */

/**
 * @typedef {object} TableState
 * @property {import("../lib/types.js").Ruleset} ruleset
 * @property {import("../lib/types.js").View} view
 * @property {import("../lib/types.js").Position} position the one on show, which trails the view's during an animation
 * @property {import("./animation.js").Frame | null} frame what is being animated; null once the screen has caught up
 * @property {import("../lib/types.js").Entry[]} history the entries played back so far, less those taken back
 * @property {number[]} active the seats that are acting, or are waited for
 * @property {import("./turn.js").Turn | null} turn the question that this device is being asked
 * @property {string} question changes whenever the pieces and the buttons come to mean something else
 * @property {Record<string, number[]> | null} outlook while a fist is filled, the least and most that each flower could
 *   pay
 * @property {string[]} names
 * @property {Record<string, {key: string, params: {condition: import("../lib/i18n.js").Phrase}}>} conditions by the id
 *   of a flower or card
 * @property {Board} board
 * @property {import("./Tooltip.js").Tap} tap
 */

export const TableContext = createContext(/** @type {TableState | null} */ (null));

export const useTable = () => /** @type {TableState} */ (useContext(TableContext));

/**
 * Draws a part of the table again only when `inputs` change, so that a tap costs no more than what it changes.
 * @param {{inputs: unknown[], children?: import("../lib/ui.js").Children}} props
 */
export function Memoized({ inputs, children }) {
  const table = useTable();
  return useMemo(() => html`<${TableContext.Provider} value=${table}>${children}<//>`, inputs);
}
