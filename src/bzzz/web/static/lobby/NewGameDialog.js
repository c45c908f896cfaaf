import { useAction, useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { t } from "../lib/i18n.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { navigate, route } from "../lib/router.js";
import { load } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { RadioGroup, Select } from "../lib/inputs.js";
import { NameInput } from "./NameInput.js";
import { createTable } from "./seatRequests.js";
import { RulesetPicker } from "./RulesetPicker.js";
import { ownRulesets } from "./savedRulesets.js";
import { DEFAULT_PLAYERS, DEFAULT_RULESET, bundledRulesets, nearestCount, ownName, ownOffer } from "./newGame.js";
import { duration, ladderOptions, useOtherBots } from "./labels.js";
import { chosenBot } from "./levels.js";

/** @typedef {{who: string, name: string}} Plan `who` is "here", "link" or "bot:" and a bot's name */

/** A pool's bot may be called "here" or "link". */
const BOT = "bot:";
const DAY = 86400;
const CLOCKS = [30, 60, 120, 300, 3600];
const CLOCKS_OVER_DAYS = [DAY, 3 * DAY, 7 * DAY];
/** The choice of play over days with no clock. */
const DAYS = "days";

/** @type {(key: string, clocks: number[]) => string[][]} */
const clockOptions = (key, clocks) => clocks.map((seconds) => [String(seconds), t(key, { time: duration(seconds) })]);

/**
 * The choice of seats, ruleset and clock.
 * @param {{purpose: string, onClose: () => void}} props "friends" opens the other seats; "own" takes the kept ruleset
 *   that the address names
 */
export function NewGameDialog({ purpose, onClose }) {
  const { value: bundled, error } = useFetched(bundledRulesets, []);
  if (!bundled && !error) return null;
  return html`
    <${Dialog} title=${t(purpose === "friends" ? "lobby.play_friends" : "lobby.set_up")} onClose=${onClose}>
      ${bundled ? html`<${Form} purpose=${purpose} bundled=${bundled} />` : html`<${ErrorMessage} error=${error} />`}
    <//>
  `;
}

/** @param {{purpose: string, bundled: import("./newGame.js").Offer[]}} props */
function Form({ purpose, bundled }) {
  const [offer, setOffer] = useState(() => {
    const kept = purpose === "own" ? ownRulesets() : [];
    const own = kept.find(({ id }) => id === route.value.query.get("ruleset")) ?? kept.at(0);
    return own ? ownOffer(own) : (bundled.find(({ name }) => name === DEFAULT_RULESET) ?? bundled[0]);
  });
  const [wanted, setWanted] = useState(purpose === "friends" ? 0 : DEFAULT_PLAYERS);
  const [edited, setEdited] = useState(
    /** @type {Record<number, Plan>} */ ({ 0: { who: "here", name: load("name", "") } }),
  );
  const [clock, setClock] = useState("");
  const [hints, setHints] = useState(false);
  const { run, busy, error } = useAction();
  const bots = [...ladderOptions(), ...useOtherBots()].map(([bot, label]) => [BOT + bot, label]);

  const count = nearestCount(offer, wanted);
  const others = purpose === "friends" ? "link" : BOT + chosenBot();
  const plans = Array.from({ length: count }, (_, seat) => edited[seat] ?? { who: others, name: "" });
  const company = plans.filter(({ who }) => who === "here" || who === "link").length > 1;
  const days = clock === DAYS || Number(clock) >= DAY;

  /** @param {Event} event */
  const start = (event) => {
    event.preventDefault();
    const options = company ? { hints, days, clock: Number(clock) || undefined } : {};
    run(async () =>
      navigate(`t/${await createTable({ seats: plans.map(seatOf), ruleset: offer.whole ?? offer.name, ...options })}`),
    );
  };

  return html`
    <form class="stack" onSubmit=${start} aria-busy=${busy}>
      <${RulesetPicker} bundled=${bundled} chosen=${offer} onChoose=${setOffer} />
      <${RadioGroup}
        legend=${t("lobby.players")}
        value=${count}
        onChange=${setWanted}
        options=${offer.players.map((n) => [n, String(n)])}
      />
      <ol class="plain seat-plans">
        ${plans.map(
          (plan, seat) => html`
            <${SeatPlan}
              key=${seat}
              seat=${seat}
              plan=${plan}
              bots=${bots}
              onChange=${(/** @type {Plan} */ next) => setEdited({ ...edited, [seat]: next })}
            />
          `,
        )}
      </ol>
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

/** @param {{seat: number, plan: Plan, bots: string[][], onChange: (plan: Plan) => void}} props */
function SeatPlan({ seat, plan, bots, onChange }) {
  const number = seat + 1;
  return html`
    <li>
      <${Piece} name="bee-${seat}" />
      <${Select}
        label=${t("lobby.seat", { number })}
        value=${plan.who}
        onChange=${(/** @type {string} */ who) => onChange({ ...plan, who })}
        options=${[["here", t("lobby.who.here")], ["link", t("lobby.who.link")], ...bots]}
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
