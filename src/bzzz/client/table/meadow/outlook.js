import { useEffect, useState } from "../../lib/ui.js";

/**
 * Returns the least and the most that each flower could pay, while a fist is being filled.
 * @param {import("../../lib/types.js").View} view
 * @param {import("../turn.js").Turn | null} turn
 * @param {import("../../lib/types.js").Actions["ask"]} ask
 * @returns {Record<string, number[]> | null}
 */
export function useOutlook(view, turn, ask) {
  const filling = view.position?.step === "fist" && turn && !turn.concealed ? turn : null;
  const [known, setKnown] = useState({ id: "", outlook: null });
  useEffect(() => {
    if (!filling) return void (known.id && setKnown({ id: "", outlook: null }));
    let wanted = true;
    ask?.("outlook", { move: "fist", seat: filling.seat, group: filling.draft })
      .catch(() => null)
      .then((outlook) => wanted && setKnown({ id: filling.id, outlook }));
    return () => {
      wanted = false;
    };
  }, [filling?.id, filling?.draft]);
  // One person's outlook would give their fist away to the next on the same device.
  return known.id === filling?.id ? known.outlook : null;
}
