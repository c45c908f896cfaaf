// In the share-out, what is asked for lies on one cloud, and what that leaves lies on another.
import { t } from "../../lib/i18n.js";
import { classes, html } from "../../lib/ui.js";
import { AltText } from "../AltText.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { TOKENS, changed, count, groupWords, isEmpty, kinds, minus } from "../tokenGroups.js";
import { answers, stillToAnswer, turnOrder } from "../history.js";
import { TurnOrder } from "./TurnOrder.js";
import { Stack, Tray, TrayLabel, Worth } from "./Tray.js";

/** @typedef {import("../../lib/types.js").Token} Token */

/**
 * Says how tokens move into and out of the group that is being made.
 * @param {import("../turn.js").Turn | null} turn
 * @param {{taking: string, giving: string}} spots
 * @returns {{taking?: import("./Tray.js").TrayAction, giving?: import("./Tray.js").TrayAction}}
 */
export function trayActions(turn, spots) {
  if (!turn?.bounds || turn.example) return {};
  const { draft, bounds, set } = turn;
  return {
    taking: {
      to: spots.giving,
      movable: minus(bounds, draft),
      move: (token, copies) => set({ draft: changed(draft, token, copies) }),
    },
    giving: {
      to: spots.taking,
      movable: draft,
      move: (token, copies) => set({ draft: changed(draft, token, -copies) }),
    },
  };
}

export function ShareOut() {
  const { position, turn, names } = useTable();
  const { step, proposal, sky, done, to_move } = position;
  const group = turn?.draft ?? proposal?.group ?? {};
  const { taking, giving } = trayActions(turn, { taking: "sky", giving: "group" });
  const trimming = turn && proposal && !isEmpty(minus(proposal.group, group));
  const owner = proposal && !trimming ? proposal.seat : to_move[0];
  const others = names.filter((_, seat) => seat !== owner && !done.includes(seat)).length;
  const mine = turn?.seat === owner;
  const labels =
    step === "cut"
      ? [t("table.tray.pile_0"), t("table.tray.pile_1")]
      : [
          t("table.tray.left", { count: others }),
          mine ? t("table.tray.yours") : t("table.tray.proposal", { name: names[owner] }),
        ];
  /** @param {Token} token */
  const refused = (token) => ({ move: "trim", seat: turn?.seat, group: changed(group, token, 1) });
  return html`
    <div class="trays">
      <${Tray} spot="sky" label=${labels[0]} group=${minus(sky, group)} action=${taking && { ...taking, refused }} />
      <${Tray}
        spot="group"
        class=${step === "cut" ? "" : "claimed"}
        priced
        label=${labels[1]}
        seat=${step === "cut" ? undefined : owner}
        group=${group}
        action=${giving}
      />
    </div>
    <${Waiting} />
  `;
}

export function Piles() {
  const { position, frame, turn, tap } = useTable();
  const chosen = frame?.move?.move === "choose" ? frame.move.pile : null;
  const hinted = turn?.hintMove?.move === "choose" ? turn.hintMove.pile : null;
  const about = () => ({ title: t("table.about.piles.title"), text: t("table.about.piles") });
  const piles = ["sky", "group"].map((spot, pile) => {
    const group = position.piles?.[pile] ?? {};
    const label = t(`table.tray.pile_${pile}`);
    const stacks = TOKENS.map(
      (token) => html`
        <span class=${classes("heap", !count(group, token) && "none")}>
          <${Stack} spot=${spot} token=${token} held=${count(group, token)} />
          ${pile === 1 && html`<${Worth} token=${token} />`}
        </span>
      `,
    );
    return html`
      <button
        type="button"
        class=${classes("tray pile", turn && "target", chosen === pile && "chosen", hinted === pile && "hinted")}
        onClick=${tap(about, { act: turn && (() => turn.send({ move: "choose", seat: turn.seat, pile })) })}
      >
        <${AltText} text="${label}: ${groupWords(group)}" />
        <${TrayLabel} label=${label} seat=${chosen === pile ? position.to_move[0] : undefined} />
        <span class="heaps">${stacks}</span>
      </button>
    `;
  });
  return html`<div class="trays">${piles}</div><${Waiting} />`;
}

/** Draws who is still without a group, and what each has said to the proposal. */
function Waiting() {
  const { position, frame, history } = useTable();
  const { step, done, proposal } = position;
  const given = step === "respond" ? answers(history) : [];
  const toAnswer = stillToAnswer(history);
  // While a group is seen to be taken, its entry already holds the order of what comes next.
  const order = turnOrder(frame ? history.slice(0, -1) : history);
  const waiting = order.filter((seat) => !done.includes(seat) || seat === proposal?.seat);
  const turns = waiting.map((seat, place) => {
    if (toAnswer.includes(seat)) return { seat, note: t("table.order.to_answer") };
    const answer = given.findLast((answer) => answer.seat === seat);
    if (answer?.removed) return { seat, note: html`<${Removed} group=${answer.removed} />` };
    if (answer) return { seat, note: t(`table.order.${answer.did}`), done: seat !== proposal?.seat };
    if (step === "cut" || step === "choose")
      return { seat, note: t(place || waiting.length < 2 ? "table.order.chooses" : "table.order.cuts") };
    return { seat, note: t(place ? "table.order.to_answer" : "table.order.proposes") };
  });
  return html`<${TurnOrder} label=${t("table.order.share")} turns=${turns} />`;
}

/** @param {{group: import("../../lib/types.js").Group}} props */
const Removed = ({ group }) => html`
  <span class="removed" role="img" aria-label=${t("table.order.removed", { tokens: groupWords(group) })}>
    ${kinds(group).map((token) => html`<span>−${count(group, token)}<${Art} name="token-${token}" /></span>`)}
  </span>
`;
