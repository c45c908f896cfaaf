// This module removes items from one of the draft's lists, and puts them back.
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useContext, useLayoutEffect, useRef, useState } from "../lib/ui.js";
import { useNoReload } from "../lib/upgrade.js";
import { inserted, valueAt } from "./draft.js";
import { EditingContext } from "./fields.js";

/** @typedef {import("./draft.js").Draft} Draft */
/** @typedef {{name: string, places: number[], items: Draft[]}} Removal */

/**
 * Removals are undone latest first, and whatever else was edited meanwhile stays.
 * @param {import("./draft.js").Path} path
 * @param {(items: Draft[], list: Draft[]) => Draft[]} [fitted] the items as they can rejoin the list
 */
export function useRemoval(path, fitted = (items) => items) {
  const { draft, set } = useContext(EditingContext);
  const [removals, setRemovals] = useState(/** @type {Removal[]} */ ([]));
  /** @type {Draft[]} */
  const list = valueAt(draft, path);
  const latest = removals.at(-1);
  useNoReload(latest);

  /** @type {(name: string, indexes: number[]) => void} */
  function remove(name, indexes) {
    const places = [...indexes].sort((a, b) => a - b);
    setRemovals([...removals, { name, places, items: places.map((place) => list[place]) }]);
    set(
      path,
      list.filter((_, place) => !places.includes(place)),
    );
  }

  /** @param {Removal} removal */
  function undo({ places, items }) {
    setRemovals(removals.slice(0, -1));
    let whole = list;
    for (const [each, item] of fitted(items, list).entries()) whole = inserted(whole, places[each], item);
    set(path, whole);
  }

  /** @type {(rows: unknown[], tag: string) => unknown[]} the list's rows, with the offer to undo where the item was */
  function withUndo(rows, tag) {
    if (!latest) return rows;
    const key = `undo-${removals.length}`;
    const offer = html`<${Undo} key=${key} tag=${tag} name=${latest.name} onUndo=${() => undo(latest)} />`;
    return inserted(rows, latest.places[0], offer);
  }
  return { remove, withUndo };
}

/** @param {{tag: string, name: string, onUndo: () => void}} props */
function Undo({ tag, name, onUndo }) {
  const button = useRef(/** @type {HTMLElement | null} */ (null));
  // The button that had the focus is gone.
  useLayoutEffect(() => button.current?.focus(), []);
  return html`
    <${tag} class="removal">
      <span role="status">${t("workshop.removed", { name })}</span>
      <button type="button" class="button" ref=${button} onClick=${onUndo}>
        <${Icon} name="undo" />${t("workshop.undo")}
      </button>
    <//>
  `;
}
