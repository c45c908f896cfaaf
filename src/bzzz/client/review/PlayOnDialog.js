import { Dialog } from "../lib/Dialog.js";
import { t } from "../lib/i18n.js";
import { html } from "../lib/ui.js";
import { botAt, chosenBot, levelOf } from "../lobby/levels.js";
import { SeatsForm, botPlan } from "../lobby/SeatsForm.js";

/**
 * @param {{game: import("../lobby/records.js").Replay, at: number, seat: number | null,
 *   move?: import("../lib/types.js").Move, onClose: () => void}} props `at` moves stand, and `move` is the next
 */
export function PlayOnDialog({ game, at, seat, move, onClose }) {
  const { record, players, steps, bots, yours } = game;
  const { position } = steps[at];
  const own = seat ?? game.own ?? yours[0] ?? position.to_move[0] ?? 0;
  const plans = players.map((name, number) => {
    if (number === own || (yours.includes(own) && yours.includes(number))) return { who: "here", name };
    const level = levelOf(bots[number] ?? "");
    return { ...botPlan(level ? botAt(level) : chosenBot()), name };
  });
  const captions = players.map((name, number) =>
    t("review.play_on.seat", { name, count: position.players[number].score }),
  );
  /** @param {import("../lobby/SeatsForm.js").Plan[]} chosen */
  const terms = (chosen) => ({
    record: { ...record, moves: record.moves.slice(0, at) },
    move: chosen[own].who === "here" ? move : undefined,
  });
  const notes = [
    t(move ? "review.play_on.after_answer" : "review.play_on.help", { round: position.round }),
    position.step === "fist" && position.done.length > 0 ? t("review.play_on.fists") : "",
  ];
  return html`
    <${Dialog} title=${t("review.play_on")} onClose=${onClose}>
      <${SeatsForm} plans=${plans} captions=${captions} terms=${terms}><p>${notes.join(" ")}</p><//>
    <//>
  `;
}
