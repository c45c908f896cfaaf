// This module shows the score track, and each player's mat: score, bees and tokens, always in view.
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { classes, html } from "../lib/ui.js";
import { throughText } from "../lobby/labels.js";
import { AltText } from "./AltText.js";
import { Art } from "./sprites.js";
import { Clock } from "./Clock.js";
import { useTable } from "./context.js";
import { COLOURS, count, groupWords } from "./tokenGroups.js";
import { SeatNotices, substituteText } from "./SeatNotices.js";

/** @type {import("../lib/types.js").Token[]} */
const KEPT = ["workers", ...COLOURS];

/** @param {{children?: import("../lib/ui.js").Children}} props what lies over the mats */
export function Players({ children }) {
  const { names } = useTable();
  return html`
    <section class="players" aria-label=${t("table.players")}>
      <${SeatNotices} />
      <${Track} />
      ${children}
      <ul class="mats" data-players=${names.length}>
        ${names.map((_, seat) => html`<${Mat} key=${seat} seat=${seat} />`)}
      </ul>
    </section>
  `;
}

function Track() {
  const { position, tap } = useTable();
  const scores = position.players.map((player) => player.score);
  // The track grows with the scores, and always has five stretches.
  const stretch = 10 * Math.max(1, Math.ceil(Math.max(...scores) / 50));
  const posts = [0, 1, 2, 3, 4, 5].map(
    (post) => html`<small style=${{ left: `${post * 20}%` }}>${post * stretch}</small>`,
  );
  const markers = scores.map((score, seat) => {
    const behind = scores.slice(0, seat).filter((other) => other === score).length;
    return html`
      <span style=${{ left: `${(score / stretch) * 20}%`, "--behind": behind }}><${Art} name="marker-${seat}" /></span>
    `;
  });
  const about = () => ({ title: t("table.about.track.title"), text: t("table.about.track") });
  return html`<div class="track" aria-hidden="true" onClick=${tap(about)}><div>${posts}${markers}</div></div>`;
}

/** @type {(seat: import("../lib/types.js").Seat, yours: boolean, over: boolean) => string | null} */
function statusOf({ substitute, stand_in, timed_out, bot, present }, yours, over) {
  if (substitute) return "substitute";
  if (stand_in) return "stand_in";
  if (timed_out && !over) return "timed_out";
  if (bot) return "bot";
  if (yours) return "you";
  return present === undefined ? null : present ? "here" : "away";
}

/** @param {{seat: number}} props */
function Mat({ seat }) {
  const { ruleset, view, position, frame, active, names, tap } = useTable();
  const player = position.players[seat];
  const { bot, substitute, deadline, return_link, through } = view.seats[seat];
  const linked = typeof through === "string";
  const queen = position.queen === seat;
  const gained = (frame?.gains ?? []).reduce((sum, gain) => sum + (gain.seat === seat ? gain.points : 0), 0);
  const paid = position.step === "over" || frame?.gains?.some(({ source }) => source === "branch");
  const due = paid
    ? 0
    : position.branch.reduce((sum, owner, space) => sum + (owner === seat ? ruleset.branch.spaces[space] : 0), 0);
  const status = statusOf(view.seats[seat], view.yours.includes(seat), position.step === "over");
  const tag = status && status !== "bot" && !(status === "you" && view.yours.length > 1) && t(`table.tag.${status}`);

  const text = [
    substitute ? substituteText([view.seats[seat]]) : status && t(`table.mat.${status}`),
    return_link && t("table.mat.return_link"),
    linked && t("table.through", { name: names[seat], through: throughText(through) }),
    active.includes(seat) && !frame && t("table.mat.waited"),
    t("table.mat.holds", {
      count: player.score,
      hive: player.hive,
      puddle: player.puddle,
      tokens: groupWords({ ...player, queen: Number(queen) }),
    }),
    due && t("table.mat.branch", { count: due }),
  ]
    .filter(Boolean)
    .join(" ");
  const tokens = KEPT.map(
    (token) => html`
      <span class=${classes("held", !count(player, token) && "none")}>
        <${Art} name="token-${token}" spot="mat:${seat}:${token}" />
        <b key=${count(player, token)}>${count(player, token)}</b>
      </span>
    `,
  );
  return html`
    <li>
      <button
        type="button" class=${classes("mat", `seat-${seat}`, active.includes(seat) && "active")}
        onClick=${tap(() => ({ title: names[seat], text }))}
      >
        <${AltText} text="${names[seat]}. ${text}" />
        <span class="mat-name" aria-hidden="true">
          <bdi>${names[seat]}</bdi>${bot && html`<${Icon} name="bot" />`}${linked && html`<${Icon} name="link" />`}
          ${deadline && html`<${Clock} bare deadline=${deadline} />`}
          ${due > 0 && html`<b class="mat-branch" key=${due}>+${due}</b>`}
        </span>
        <span class=${classes("mat-bees", player.honey && "crowded")} aria-hidden="true">
          <${Art} name="bee-${seat}" /><b>${player.hive + player.puddle}</b>
        </span>
        <span class=${classes("mat-honey", !player.honey && "unseen")} aria-hidden="true">
          <${Art} name="token-honey" spot="mat:${seat}:honey" /><b>${player.honey}</b>
        </span>
        <b class="mat-score" aria-hidden="true" key=${player.score}>${player.score}</b>
        <span class="mat-tokens" aria-hidden="true">${tokens}</span>
        <${Art} name="token-queen" class=${classes("mat-queen", !queen && "unseen")} spot="mat:${seat}:queen" />
        ${tag && html`<span class="mat-tag ${status}" aria-hidden="true">${tag}</span>`}
        ${gained > 0 && html`<b class="gain" aria-hidden="true" key="gain ${player.score}">+${gained}</b>`}
      </button>
    </li>
  `;
}
