// The workshop's drafts. A tab writes only to a draft that it began, so no tab's edits replace another's.
import { requestId } from "../lib/api.js";
import { load, loadAll, loadForTab, save, saveForTab, useOtherTabs } from "../lib/storage.js";
import { useRef, useState } from "../lib/ui.js";

/**
 * @typedef {{original: import("../lib/types.js").Ruleset, draft: import("./draft.js").Draft, edited: boolean}}
 *   WorkingCopy
 */
/** @typedef {WorkingCopy & {id: string, touched: number}} SavedDraft */
/**
 * What a tab shows, and the draft that it writes to if it has begun one. `bench` is the key that browsers have stored.
 * @typedef {{bench: WorkingCopy, id?: string}} TabState
 */

/** Release 1 kept a single draft, under this name. It is read where it lies. */
const SINGLE = "workshop";

/** @param {string} id */
const nameOf = (id) => (id === SINGLE ? SINGLE : `draft:${id}`);

/**
 * The latest first.
 * @returns {SavedDraft[]}
 */
export function savedDrafts() {
  const single = load(SINGLE, /** @type {WorkingCopy | null} */ (null));
  const drafts = /** @type {SavedDraft[]} */ (loadAll("draft:")).sort((a, b) => b.touched - a.touched);
  return single ? [...drafts, { ...single, id: SINGLE, touched: 0 }] : drafts;
}

/** @param {string} id */
export const forgetDraft = (id) => save(nameOf(id), null);

/**
 * Whether the tab's draft now holds something else. A duplicated tab starts out with the same id as its source.
 * @param {TabState} open
 */
function overwritten({ id, bench }) {
  const stored = id && load(nameOf(id), /** @type {SavedDraft | null} */ (null));
  return Boolean(stored && JSON.stringify(stored.draft) !== JSON.stringify(bench.draft));
}

/** @type {(bench: WorkingCopy, id?: string) => TabState} */
function store(bench, id = requestId()) {
  save(nameOf(id), { ...bench, id, touched: Date.now() });
  return { bench, id };
}

/** @param {TabState | null} open */
function restored(open) {
  const kept = open && overwritten(open) ? store(open.bench) : open;
  saveForTab("workshop", kept);
  return kept;
}

/**
 * What this tab is editing: what it had before a reload or a trial game, or else the device's latest draft.
 * @returns {{bench?: WorkingCopy, id?: string, show: (bench: WorkingCopy) => void, edit: (bench: WorkingCopy) => void}}
 */
export function useWorkingCopy() {
  const [open, setOpen] = useState(() => {
    const [latest] = savedDrafts();
    return restored(loadForTab("workshop", /** @type {TabState | null} */ (latest ? { bench: latest } : null)));
  });
  // Two edits may come before the next drawing.
  const current = useRef(open);
  /** @param {TabState | null} next */
  function set(next) {
    saveForTab("workshop", next);
    current.current = next;
    setOpen(next);
  }
  useOtherTabs(() => set(restored(current.current)));
  return {
    ...open,
    show: (bench) => set({ bench }),
    edit: (bench) =>
      set(store(bench, current.current && !overwritten(current.current) ? current.current.id : undefined)),
  };
}
