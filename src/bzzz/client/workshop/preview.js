// This module asks what the server makes of the draft, a moment after each change.
import { ApiError, get, post } from "../lib/api.js";
import { pause, useFetched } from "../lib/async.js";
import { useEffect, useRef, useState } from "../lib/ui.js";
import { fromDraft, isTwin } from "./draft.js";

/** @typedef {import("../rulebook/Picture.js").Drawing} Drawing */
/** @typedef {import("./fields.js").Issue} Issue */
/**
 * @typedef {{id: string, picture: Drawing, twins: Drawing | null,
 *   terms: import("../lib/i18n.js").Phrase}} FlowerPreview
 */
/**
 * @typedef {{ruleset: import("../lib/types.js").Ruleset, toml: string, board: Drawing, flowers: FlowerPreview[]}} Valid
 */

const DEBOUNCE_MS = 200;
/** A verdict stands this long for a draft that has changed since, and a silent server is asked this often. */
const PATIENCE_MS = 2000;

/** @type {import("./draft.js").Kinds | undefined} */
let kinds;

/** @returns {Promise<import("./draft.js").Kinds>} */
export async function flowerKinds() {
  kinds ??= await get("api/workshop/kinds");
  return /** @type {import("./draft.js").Kinds} */ (kinds);
}

/** @type {(draft: import("./draft.js").Draft) => Promise<{faults: Issue[], warnings: Issue[], valid: Valid | null}>} */
export const validate = async (draft) => post("api/workshop/preview", fromDraft(draft, await flowerKinds()));

/** @param {import("./draft.js").Draft} draft */
export function usePreview(draft) {
  const lastValid = useRef(/** @type {Valid | null} */ (null));
  const { value, error, again } = useFetched(
    async (signal) => {
      await pause(DEBOUNCE_MS);
      return signal.aborted ? null : { ...(await validate(draft)), draft };
    },
    [draft],
  );
  const unreachable = error instanceof ApiError && error.unreachable;
  const stale = Boolean(value) && value?.draft !== draft;
  const [overdue, setOverdue] = useState(false);
  useEffect(() => {
    setOverdue(false);
    if (!stale && !unreachable) return;
    const timer = setTimeout(unreachable ? again : () => setOverdue(true), PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [draft, stale, error]);
  lastValid.current = value?.valid ?? lastValid.current;
  /** A twin has only its name to itself, and would repeat the other's issues. */
  const own = (/** @type {Issue} */ { path: [list, index, key] }) =>
    list !== "flowers" || key === "id" || !isTwin(draft.flowers[index] ?? {});
  return {
    error: unreachable ? null : error,
    unchecked: Boolean(error) || overdue,
    faults: value?.faults.filter(own) ?? [],
    warnings: value?.warnings.filter(own).map((warning) => ({ ...warning, warning: true })) ?? [],
    /** The picture stays while a field is half typed. */
    preview: lastValid.current,
  };
}
