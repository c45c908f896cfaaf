// This module shows a fist being filled in secret, and the opening of them all.
import { t } from "../../lib/i18n.js";
import { classes, html } from "../../lib/ui.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { COLOURS, count, groupWords, kinds, minus } from "../tokenGroups.js";
import { lastFistsOpened } from "../history.js";
import { trayActions } from "./ShareOut.js";
import { TurnOrder } from "./TurnOrder.js";
import { Tray } from "./Tray.js";

export function Fists() {
  const { position, turn, names } = useTable();
  if (!turn?.bounds || (turn.concealed && turn.sending)) return html`<${Hands} />`;
  if (turn.concealed) return html`<${Curtain} turn=${turn} name=${names[turn.seat]} />`;
  const { taking, giving } = trayActions(turn, { taking: "kept", giving: "fist" });
  const turns = names.map((_, seat) => {
    const done = position.done.includes(seat);
    return { seat, done, note: t(done ? "table.order.closed" : "table.order.filling") };
  });
  const legend = ["sure", "maybe", "never"].map(
    (outlook) => html`<li><i class="outlook ${outlook}" />${t(`table.outlook.${outlook}`)}</li>`,
  );
  return html`
    <div class="trays side-by-side">
      <${Tray}
        spot="kept"
        label=${t("table.tray.kept")}
        tokens=${COLOURS}
        group=${minus(turn.bounds, turn.draft)}
        action=${taking}
      />
      <${Tray}
        spot="fist"
        class="claimed"
        label=${t("table.tray.fist")}
        seat=${turn.seat}
        tokens=${COLOURS}
        group=${turn.draft}
        action=${giving}
      />
    </div>
    <${TurnOrder} label=${t("table.order.fists")} turns=${turns} />
    <ul class="legend" aria-hidden="true">${legend}</ul>
  `;
}

/** @param {{turn: import("../turn.js").Turn, name: string}} props */
function Curtain({ turn, name }) {
  return html`
    <div class="curtain">
      <${Art} name="bee-${turn.seat}" class="hovering" />
      <p>${t("table.curtain", { name })}</p>
      <button type="button" class="button primary target" onClick=${() => turn.set({ concealed: false })}>
        <span>${t("table.curtain.open", { name })}</span>
      </button>
    </div>
  `;
}

/** Draws everyone's hand, closed or open, and then the count of each colour. */
export function Hands() {
  const { position, frame, history, names } = useTable();
  const open = position.step !== "fist" || (frame?.fists && frame.fists !== "shaking");
  const fists = open ? lastFistsOpened(history)?.fists : null;
  const hands = names.map((name, seat) => {
    const fist = fists?.[seat];
    const closed = !fist && position.done.includes(seat);
    const state = fist ? groupWords(fist) : t(closed ? "table.order.closed" : "table.order.filling");
    const tokens =
      fist &&
      kinds(fist).map(
        (token) => html`
          <span><${Art} name="token-${token}" spot="hand:${seat}:${token}" /><b>${count(fist, token)}</b></span>
        `,
      );
    return html`
      <li key=${seat} class=${classes("hand", fist ? "open" : closed ? "closed" : "filling")}>
        <${Art} name=${closed ? "fist-closed" : "fist-open"} class="palm" />
        <span class=${classes("hand-tokens", tokens?.length === COLOURS.length && "many")} aria-hidden="true">
          ${tokens}
        </span>
        <span class="hand-name"><${Art} name="marker-${seat}" /><bdi>${name}</bdi></span>
        <span class="sr-only">${state}</span>
      </li>
    `;
  });
  return html`
    <div class=${classes("opening", frame?.fists)}>
      <ul class="hands" aria-label=${t("table.order.fists")}>${hands}</ul>
      <${Tray}
        spot="sky"
        class=${classes("played", !position.played && "awaited")}
        label=${t("table.tray.played")}
        tokens=${COLOURS}
        group=${position.played ?? {}}
      />
    </div>
  `;
}
