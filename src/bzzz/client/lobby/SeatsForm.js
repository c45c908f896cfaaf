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
import { duration, ladderOptions, useOtherBots } from "./labels.js";

/** @typedef {{who: string, name: string}} Plan `who` is "here", "link" or "bot:" and a bot's name */

/** A pool's bot may be called "here" or "link". */
const BOT = "bot:";
const PEOPLE = build.site ? ["here"] : ["here", "link"];
const DAY = 86400;
const CLOCKS = [30, 60, 120, 300, 3600];
const CLOCKS_OVER_DAYS = [DAY, 3 * DAY, 7 * DAY];
/** This value chooses play over days with no clock. */
const DAYS = "days";

/** @type {(key: string, clocks: number[]) => string[][]} */
const clockOptions = (key, clocks) => clocks.map((seconds) => [String(seconds), t(key, { time: duration(seconds) })]);

/** @type {(bot: string) => Plan} */
export const botPlan = (bot) => ({ who: BOT + bot, name: "" });

/**
 * @param {{plans: Plan[], captions?: string[], terms: (plans: Plan[]) => object,
 *   children?: import("../lib/ui.js").Children}} props `plans` hold until they are changed; `terms` gives the rest of
 *   the request
 */
export function SeatsForm({ plans: offered, captions = [], terms, children }) {
  const [edited, setEdited] = useState(/** @type {Record<number, Plan>} */ ({}));
  const [clock, setClock] = useState("");
  const [hints, setHints] = useState(false);
  const { run, busy, error } = useAction();
  const bots = [...ladderOptions(), ...useOtherBots()].map(([bot, label]) => [BOT + bot, label]);

  const plans = offered.map((plan, seat) => edited[seat] ?? plan);
  const company = plans.filter(({ who }) => who === "here" || who === "link").length > 1;
  const days = clock === DAYS || Number(clock) >= DAY;

  /** @param {Event} event */
  const start = (event) => {
    event.preventDefault();
    const options = company ? { hints, days, clock: Number(clock) || undefined } : {};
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
      ${
        company &&
        html`
          <label class="field">
            ${t("lobby.clock")}
            <${Select}
              value=${clock}
              onChange=${setClock}
              options=${[
                ["", t("lobby.clock_none")],
                ...clockOptions("lobby.clock_each", CLOCKS),
                [DAYS, t("lobby.clock_days")],
                ...clockOptions("lobby.clock_days_each", CLOCKS_OVER_DAYS),
              ]}
            />
          </label>
          ${days && html`<p class="muted">${t("lobby.clock_days_help")}</p>`}
          ${Number(clock) > 0 && html`<p class="muted">${t("lobby.clock_help")}</p>`}
          <label class="check">
            <input type="checkbox" checked=${hints} onChange=${() => setHints(!hints)} />${t("lobby.allow_hints")}
          </label>
        `
      }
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
