// This module words what the player is asked at each step, and gives the buttons that answer it.
import { t } from "../lib/i18n.js";
import { isEmpty, minus } from "./tokenGroups.js";
import { movesFrom, cutComplement } from "./turn.js";

/** @typedef {{name: string, act: () => void, primary?: boolean, hinted?: boolean}} Button */

/**
 * @param {import("./turn.js").Turn} turn
 * @param {import("../lib/types.js").Position} position
 * @param {string[]} names
 * @returns {{text: string, buttons: Button[]}}
 */
export function promptFor(turn, { step, proposal, done }, names) {
  const { seat, draft, set, send } = turn;
  const pass = () => send({ move: "pass", seat });
  const hintIsPass = turn.hintMove?.move === "pass";
  /**
   * @type {(key: string, buttons?: Button[], params?: import("../lib/i18n.js").Params) => ReturnType<typeof promptFor>}
   */
  const ask = (key, buttons = [], params = {}) => ({ text: t(`table.ask.${key}`, params), buttons });
  /** @type {(move: "propose" | "trim" | "cut" | "fist", name?: string) => Button} */
  const confirm = (move, name = move) => ({
    name,
    primary: true,
    hinted: turn.hintMove?.move === move,
    act: () => send({ move, seat, group: cutComplement(move, draft, turn.bounds) }),
  });
  const clear = { name: "clear", act: () => set({ draft: proposal?.group ?? {} }) };

  switch (step) {
    case "propose":
    case "cut": {
      const even = { name: step === "cut" ? "halves" : "even", act: () => set({ draft: turn.even ?? {} }) };
      const name = names.find((_, other) => other !== seat && !done.includes(other)) ?? "";
      return ask(
        step,
        isEmpty(draft) ? [even, { ...confirm(step, `${step}_nothing`), primary: false }] : [clear, confirm(step)],
        { name },
      );
    }
    case "respond": {
      const name = names[proposal?.seat ?? 0];
      if (isEmpty(minus(proposal?.group ?? {}, draft)))
        return ask("respond", [{ name: "accept", primary: true, hinted: hintIsPass, act: pass }], { name });
      return ask("trim", [clear, confirm("trim")]);
    }
    case "work": {
      if (turn.passing)
        return ask("passing", [
          { name: "pass_anyway", act: pass },
          { name: "stay", primary: true, act: () => set({ passing: false, from: turn.bee }) },
        ]);
      const act = movesFrom(turn).length && !hintIsPass ? () => set({ passing: true, from: null }) : pass;
      return ask(turn.from ? `work_from_${turn.from}` : "work", [{ name: "pass", hinted: hintIsPass, act }]);
    }
    case "fist":
      if (turn.concealed) return ask("veiled");
      return ask(
        "fist",
        isEmpty(draft) ? [{ ...confirm("fist", "fist_nothing"), primary: false }] : [clear, confirm("fist")],
      );
    case "leave":
      return ask(turn.from && movesFrom(turn, turn.from)[0]?.to !== "hive" ? "leave_to" : "leave");
    case "assign":
    case "choose":
      return ask(step);
    default:
      throw new Error(`there is no prompt for the step ${step}`);
  }
}
