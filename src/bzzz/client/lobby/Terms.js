// This module shows, and lets the host choose, how a table is played.
import { useAction, useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { Select } from "../lib/inputs.js";
import { html, useState } from "../lib/ui.js";
import { duration } from "./labels.js";
import { BUNDLED, nearestCount, offerOf } from "./newGame.js";
import { RulesetAndPlayers, rulesetTitle } from "./RulesetPicker.js";

/** @typedef {import("./WaitingRoom.js").AtTable} AtTable */
/** @typedef {{clock: number | null, days: boolean, hints: boolean}} Terms */

const DAY = 86400;
const CLOCKS = [30, 60, 120, 300, 3600, null, DAY, 3 * DAY, 7 * DAY];

/** @param {Omit<Terms, "hints">} terms */
function clockText({ clock, days }) {
  if (!clock) return t(days ? "lobby.clock_days" : "lobby.clock_none");
  return t(days ? "lobby.clock_days_each" : "lobby.clock_each", { time: duration(clock) });
}

/** @param {{terms: Terms, onChange: (terms: Terms) => void}} props */
export function TermsFields({ terms, onChange }) {
  const { clock, days, hints } = terms;
  const usual = [{ clock: null, days: false }, ...CLOCKS.map((each) => ({ clock: each, days: (each ?? DAY) >= DAY }))];
  // A program may have opened the table with any clock.
  const choices = new Map([...usual, { clock, days }].map((each) => [`${each.clock} ${each.days}`, each]));
  return html`
    <label class="field">
      ${t("lobby.clock")}
      <${Select}
        value="${clock} ${days}"
        onChange=${(/** @type {string} */ value) => onChange({ ...terms, ...choices.get(value) })}
        options=${[...choices].map(([value, choice]) => [value, clockText(choice)])}
      />
    </label>
    ${days && html`<p class="muted">${t("lobby.clock_days_help")}</p>`}
    ${clock && html`<p class="muted">${t("lobby.clock_help")}</p>`}
    <label class="check">
      <input type="checkbox" checked=${hints} onChange=${() => onChange({ ...terms, hints: !hints })} />
      ${t("lobby.allow_hints")}
    </label>
  `;
}

/** @param {AtTable} props */
export function TableTerms({ view, connection }) {
  const [changing, setChanging] = useState(false);
  const facts = {
    "lobby.ruleset": rulesetTitle(view.ruleset),
    "lobby.players": view.seats.length,
    "lobby.clock": clockText(view),
    "lobby.terms.hints_label": t(view.hints ? "lobby.terms.hints" : "lobby.terms.no_hints"),
  };
  return html`
    <dl class="terms" aria-live="polite">
      ${Object.entries(facts).map(([name, value]) => html`<dt>${t(name)}</dt><dd>${value}</dd>`)}
    </dl>
    ${
      view.host &&
      html`
        <button class="button" onClick=${() => setChanging(true)}>
          <${Icon} name="sliders" />${t("lobby.change_table")}
        </button>
      `
    }
    ${changing && html`<${SetupDialog} view=${view} connection=${connection} onClose=${() => setChanging(false)} />`}
  `;
}

/** @param {AtTable & {onClose: () => void}} props */
function SetupDialog({ view, connection, onClose }) {
  const { value: ruleset, error } = useFetched(() => connection.ask("GET", "ruleset"), []);
  return html`
    <${Dialog} title=${t("lobby.change_table")} onClose=${onClose}>
      <${ErrorMessage} error=${error} />
      ${ruleset && html`<${SetupForm} view=${view} connection=${connection} ruleset=${ruleset} onDone=${onClose} />`}
    <//>
  `;
}

/** @param {AtTable & {ruleset: import("../lib/types.js").Ruleset, onDone: () => void}} props */
function SetupForm({ view, connection, ruleset, onDone }) {
  const [present] = useState(() => {
    const own = offerOf(ruleset);
    return BUNDLED.some(({ name }) => name === own.name) ? { name: own.name, players: own.players } : own;
  });
  const [offer, setOffer] = useState(present);
  const [wanted, setWanted] = useState(view.seats.length);
  const [terms, setTerms] = useState({ clock: view.clock, days: view.days, hints: view.hints });
  const { run, busy, error } = useAction();
  const players = nearestCount(offer, wanted);
  const ready = view.seats.filter(({ open }) => !open).length >= players && !view.seats.some(({ invited }) => invited);
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    const chosen = offer === present ? undefined : (offer.whole ?? offer.name);
    run(() => connection.change("PUT", "setup", { players, ruleset: chosen, ...terms }).then(onDone));
  };
  return html`
    <form class="stack" onSubmit=${submit} aria-busy=${busy}>
      ${
        !view.plays_on &&
        html`
          <${RulesetAndPlayers} offer=${offer} onOffer=${setOffer} players=${players} onPlayers=${setWanted} />
        `
      }
      <${TermsFields} terms=${terms} onChange=${setTerms} />
      <${ErrorMessage} error=${error} />
      <button class="button primary large">${t(ready ? "lobby.change_and_start" : "lobby.change_yes")}</button>
    </form>
  `;
}
