import { t } from "../../lib/i18n.js";
import { classes, html } from "../../lib/ui.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { Tray } from "./Tray.js";

/** Draws the dice, under the sky that they are about to fill. */
export function Production() {
  const { position, frame, turn, tap } = useTable();
  const { dice, sky } = position;
  const assigned = frame?.move?.move === "assign" ? frame.move : null;
  const about = () => ({ title: t("table.about.dice.title"), text: t("table.about.dice") });

  const faces = dice?.map((honey, die) => {
    const workers = dice[1 - die];
    const move = turn?.moves.find((move) => move.move === "assign" && move.honey === honey);
    const hinted = turn?.hintMove?.move === "assign" && turn.hintMove.honey === honey;
    const gives = assigned && (dice.indexOf(assigned.honey) === die ? "honey" : "workers");
    return html`
      <button
        type="button"
        class=${classes("die", move && "target", hinted && "hinted", frame?.move?.move === "roll" && "rolling")}
        aria-label=${move ? undefined : t("table.die", { honey })}
        onClick=${tap(about, { act: move && (() => turn?.send(move)) })}
      >
        <${Art} name="die-${honey}" class="die-face" spot="die:${die}" />
        ${gives && html`<${Art} name="token-${gives}" class="die-gives" />`}
        ${
          move &&
          html`
            <span class="die-outcome">
              <span><${Art} name="token-honey" />${t("token.honey", { count: honey })}</span>
              <span><${Art} name="token-workers" />${t("token.workers", { count: workers })}</span>
            </span>
          `
        }
      </button>
    `;
  });
  return html`
    <div class="trays">
      <${Tray} spot="sky" label=${t("table.tray.sky")} group=${sky} />
      <div class="dice">${faces}</div>
    </div>
  `;
}
