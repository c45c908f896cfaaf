import { t } from "../../lib/i18n.js";
import { classes, html } from "../../lib/ui.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { lastPlaced, turnOrder } from "../history.js";
import { movesFrom } from "../turn.js";
import { TurnOrder } from "./TurnOrder.js";

/** @param {string} place */
const kindOf = (place) =>
  ["comb", "puddle", "branch"].includes(place) ? place : place.startsWith("season-") ? "card" : "flower";

/** While the sky is empty, the bees that could go to work hover in it. */
export function Work() {
  const { position, turn, active, history, tap } = useTable();
  const seat = active[0] ?? position.to_move[0];
  const player = position.players[seat];
  const homes = /** @type {const} */ (["hive", "puddle"]).filter((from) => player[from] > 0);
  const bees = homes.map((from) => {
    const ready = movesFrom(turn, from).length > 0;
    const chosen = turn?.from === from;
    const about = () => ({ title: t(`table.about.${from}.title`), text: t(`table.about.${from}`) });
    const act = ready && (() => turn?.set({ from: chosen ? turn.bee : from, passing: false }));
    // The puddle always has room, so its refusal is about the bee and not about the place.
    const to = from === "hive" ? "puddle" : "comb";
    return html`
      <button
        key=${from}
        type="button"
        class=${classes("ready-bee", from, ready && "target", chosen && "chosen")}
        aria-pressed=${chosen}
        onClick=${tap(about, { act, refused: turn && { move: "place", seat, from, to } })}
      >
        <${Art} name="bee-${seat}" class="hovering" />
        <span>
          <strong>${t(`table.bees.${from}`, { count: player[from] })}</strong>
          <span class="cost">
            ${from === "hive" && html`<${Art} name="token-workers" />`}${t(`table.fare.${from}`)}
          </span>
          ${from === "hive" && html`<small>${t("table.fare.held", { count: player.workers ?? 0 })}</small>`}
        </span>
      </button>
    `;
  });
  const placed = lastPlaced(history);
  const turns = turnOrder(history).map((seat) => {
    const [done, place] = [position.done.includes(seat), placed.get(seat)];
    return { seat, done, note: t(`table.order.${done ? "passed" : place ? `to_${kindOf(place)}` : "working"}`) };
  });
  return html`
    <div class="ready-bees">${bees}</div>
    <${TurnOrder} label=${t("table.order.work")} turns=${turns} />
  `;
}
