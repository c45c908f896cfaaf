// A tab writes only to a draft that it began, so no tab's edits replace another's.
import { randomId } from "../lib/api.js";
import { forget, isStored, load, loadAll, save, tab, useOtherTabs } from "../lib/storage.js";
import { useRef, useState } from "../lib/ui.js";

/**
 * @typedef {{original: import("../lib/types.js").Ruleset, draft: import("./draft.js").Draft, edited: boolean}}
 *   WorkingCopy
 */
/** @typedef {WorkingCopy & {id: string, touched: number, stored: boolean}} SavedDraft */
/**
 * This is what a tab shows, and the draft that it writes to if it has begun one.
 * @typedef {{copy: WorkingCopy, id?: string}} TabState
 */

/** @param {string} id */
const nameOf = (id) => `draft:${id}`;

/**
 * Returns the drafts, the latest first.
 * @returns {SavedDraft[]}
 */
export function savedDrafts() {
  const drafts = /** @type {SavedDraft[]} */ (loadAll("draft:")).sort((a, b) => b.touched - a.touched);
  return drafts.map((draft) => ({ ...draft, stored: isStored(nameOf(draft.id)) }));
}

/** @param {string} id */
export const forgetDraft = (id) => forget(nameOf(id));

/**
 * Says whether the tab's draft now holds something else. A duplicated tab starts out with the same id as its source.
 * @param {TabState} open
 */
function overwritten({ id, copy }) {
  const stored = id && load(nameOf(id), /** @type {SavedDraft | null} */ (null));
  return Boolean(stored && JSON.stringify(stored.draft) !== JSON.stringify(copy.draft));
}

/** @type {(copy: WorkingCopy, id?: string) => TabState} */
function store(copy, id = randomId()) {
  const { original, draft, edited } = copy;
  save(nameOf(id), { original, draft, edited, id, touched: Date.now() });
  return { copy, id };
}

/** @param {TabState | null} open */
function restored(open) {
  const kept = open && overwritten(open) ? store(open.copy) : open;
  tab.save("workshop", kept);
  return kept;
}

/**
 * Returns what this tab is editing: what it had before a reload or a trial game, or else the latest draft.
 * @returns {{copy?: WorkingCopy, id?: string, show: (copy: WorkingCopy) => void, edit: (copy: WorkingCopy) => void}}
 */
export function useWorkingCopy() {
  const [open, setOpen] = useState(() => {
    const [latest] = savedDrafts();
    return restored(tab.load("workshop", /** @type {TabState | null} */ (latest ? { copy: latest } : null)));
  });
  // Two edits may come before the next drawing.
  const current = useRef(open);
  /** @param {TabState | null} next */
  function set(next) {
    tab.save("workshop", next);
    current.current = next;
    setOpen(next);
  }
  useOtherTabs(() => set(restored(current.current)));
  return {
    ...open,
    show: (copy) => set({ copy }),
    edit: (copy) => set(store(copy, current.current && !overwritten(current.current) ? current.current.id : undefined)),
  };
}
