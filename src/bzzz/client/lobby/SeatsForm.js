import { build } from "../boot.js";
import { NeedsServer } from "../device/site.js";
import { useAction } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { navigate } from "../lib/router.js";
import { html, useState } from "../lib/ui.js";
import { Select, NameInput } from "../lib/inputs.js";
import { createTable } from "./seatRequests.js";
import { ownName } from "./newGame.js";
import { ladderOptions, useOtherBots } from "./labels.js";
import { TermsFields } from "./Terms.js";

/** @typedef {{who: string, name: string}} Plan `who` is "here", "link" or "bot:" and a bot's name */

/** A pool's bot may be called "here" or "link". */
const BOT = "bot:";
const PEOPLE = build.site ? ["here"] : ["here", "link"];

/** @type {(bot: string) => Plan} */
export const botPlan = (bot) => ({ who: BOT + bot, name: "" });

/**
 * @param {{plans: Plan[], captions?: string[], terms: (plans: Plan[]) => object,
 *   children?: import("../lib/ui.js").Children}} props `plans` hold until they are changed; `terms` gives the rest of
 *   the request
 */
export function SeatsForm({ plans: offered, captions = [], terms, children }) {
  const [edited, setEdited] = useState(/** @type {Record<number, Plan>} */ ({}));
  const [chosen, choose] = useState({ clock: null, days: false, hints: false });
  const { run, busy, error } = useAction();
  const bots = [...ladderOptions(), ...useOtherBots()].map(([bot, label]) => [BOT + bot, label]);

  const plans = offered.map((plan, seat) => edited[seat] ?? plan);
  const company = plans.filter(({ who }) => who === "here" || who === "link").length > 1;

  /** @param {Event} event */
  const start = (event) => {
    event.preventDefault();
    const options = company ? chosen : {};
    run(async () => navigate(`t/${await createTable({ seats: plans.map(seatOf), ...terms(plans), ...options })}`));
  };

  return html`
    <form class="stack" onSubmit=${start} aria-busy=${busy}>
      ${children}
      <ol class="plain seat-plans">
        ${plans.map(
          (plan, seat) => html`
            <${SeatPlan}
              key=${seat}
              seat=${seat}
              plan=${plan}
              caption=${captions[seat]}
              bots=${bots}
              onChange=${(/** @type {Plan} */ next) => setEdited({ ...edited, [seat]: next })}
            />
          `,
        )}
      </ol>
      ${build.site && html`<${NeedsServer} what="links" />`}
      ${company && html`<${TermsFields} terms=${chosen} onChange=${choose} />`}
      <${ErrorMessage} error=${error} />
      <button class="button primary large">
        ${t(plans.some(({ who }) => who === "link") ? "lobby.create_and_invite" : "lobby.start")}
      </button>
    </form>
  `;
}

/** @param {number} seat */
const unnamed = (seat) => (seat === 0 ? ownName() : t("lobby.numbered_name", { number: seat + 1 }));

/** @type {(plan: Plan, seat: number) => object} */
function seatOf({ who, name }, seat) {
  if (who === "here") return { name: name.trim() || unnamed(seat) };
  return who === "link" ? { open: true } : { bot: who.slice(BOT.length) };
}

/** @param {{seat: number, plan: Plan, caption?: string, bots: string[][], onChange: (plan: Plan) => void}} props */
function SeatPlan({ seat, plan, caption, bots, onChange }) {
  const number = seat + 1;
  return html`
    <li>
      ${caption && html`<span class="muted">${caption}</span>`}
      <${Piece} name="bee-${seat}" />
      <${Select}
        label=${t("lobby.seat", { number })}
        value=${plan.who}
        onChange=${(/** @type {string} */ who) => onChange({ ...plan, who })}
        options=${[...PEOPLE.map((who) => [who, t(`lobby.who.${who}`)]), ...bots]}
      />
      ${
        plan.who === "here" &&
        html`
          <${NameInput} label=${t("lobby.seat_name", { number })} placeholder=${unnamed(seat)} value=${plan.name}
            onChange=${(/** @type {string} */ name) => onChange({ ...plan, name })} />
        `
      }
    </li>
  `;
}
