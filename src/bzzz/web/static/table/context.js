// What every part of the table may know.
import { createContext, html, useContext, useMemo } from "../lib/ui.js";

/**
 * @typedef {object} Shared
 * @property {import("../lib/types.js").Ruleset} ruleset
 * @property {import("../lib/types.js").View} view
 * @property {import("../lib/types.js").Position} position the one on show, which trails the view's while moves are told
 * @property {import("./beats.js").Beat | null} beat what is being told; null once the screen has caught up
 * @property {import("../lib/types.js").Entry[]} history the entries told so far, less those taken back
 * @property {number[]} active the seats that are acting, or are waited for
 * @property {import("./turn.js").Turn | null} turn the question that this device is being asked
 * @property {Record<string, number[]> | null} outlook while a fist is filled, the least and most that each flower could pay
 * @property {string[]} names
 * @property {Record<string, {key: string, params: {condition: import("../lib/i18n.js").Phrase}}>} conditions by the id of a flower or card
 * @property {import("./Explanation.js").Tap} tap
 */

export const TableContext = createContext(/** @type {Shared | null} */ (null));

export const useTable = () => /** @type {Shared} */ (useContext(TableContext));

/**
 * A part of the table that is drawn again only when `inputs` change, so that a tap on a token costs no more than the sky.
 * @param {{inputs: unknown[], children?: import("../lib/ui.js").Children}} props
 */
export function Steady({ inputs, children }) {
  const table = useTable();
  return useMemo(() => html`<${TableContext.Provider} value=${table}>${children}<//>`, inputs);
}
