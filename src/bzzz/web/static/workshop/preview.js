// What the server makes of the draft, a moment after each change.
import { post } from "../lib/api.js";
import { pause, useFetched } from "../lib/async.js";
import { useRef } from "../lib/ui.js";
import { fromDraft } from "./draft.js";

/** @typedef {import("../rulebook/Picture.js").Drawn} Drawn */
/** @typedef {import("./fields.js").Remark} Remark */
/** @typedef {{id: string, picture: Drawn, terms: import("../lib/i18n.js").Phrase}} FlowerPreview */
/** @typedef {{ruleset: import("../lib/types.js").Ruleset, toml: string, board: Drawn, flowers: FlowerPreview[]}} Valid */

const TYPING_PAUSE = 200;

/** @type {(draft: import("./draft.js").Draft) => Promise<{faults: Remark[], warnings: Remark[], valid: Valid | null}>} */
export const judge = (draft) => post("api/workshop/preview", fromDraft(draft));

/** @param {import("./draft.js").Draft} draft */
export function usePreview(draft) {
  const lastValid = useRef(/** @type {Valid | null} */ (null));
  const { value, error } = useFetched(async (signal) => {
    await pause(TYPING_PAUSE);
    return signal.aborted ? null : judge(draft);
  }, [draft]);
  lastValid.current = value?.valid ?? lastValid.current;
  return {
    error,
    faults: value?.faults ?? [],
    doubts: value?.warnings.map((warning) => ({ ...warning, doubt: true })) ?? [],
    /** The picture stays while a field is half typed. */
    shown: lastValid.current,
  };
}
