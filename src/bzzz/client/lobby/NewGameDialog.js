import { build } from "../boot.js";
import { Dialog } from "../lib/Dialog.js";
import { t } from "../lib/i18n.js";
import { route } from "../lib/router.js";
import { load } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { RulesetAndPlayers } from "./RulesetPicker.js";
import { ownRulesets } from "./savedRulesets.js";
import { SeatsForm, botPlan } from "./SeatsForm.js";
import { DEFAULT_PLAYERS, DEFAULT_RULESET, BUNDLED, nearestCount, ownOffer } from "./newGame.js";
import { chosenBot } from "./levels.js";

/**
 * Draws the choice of seats, ruleset and clock.
 * @param {{purpose: string, onClose: () => void}} props "friends" opens the other seats; "own" takes the kept ruleset
 *   that the address names
 */
export function NewGameDialog({ purpose, onClose }) {
  return html`
    <${Dialog} title=${t(purpose === "friends" ? "lobby.play_friends" : "lobby.set_up")} onClose=${onClose}>
      <${Form} purpose=${purpose} />
    <//>
  `;
}

/** @param {{purpose: string}} props */
function Form({ purpose }) {
  const [offer, setOffer] = useState(() => {
    const kept = purpose === "own" ? ownRulesets() : [];
    const own = kept.find(({ id }) => id === route.value.query.get("ruleset")) ?? kept.at(0);
    return own ? ownOffer(own) : (BUNDLED.find(({ name }) => name === DEFAULT_RULESET) ?? BUNDLED[0]);
  });
  const [wanted, setWanted] = useState(purpose === "friends" ? 0 : DEFAULT_PLAYERS);
  const count = nearestCount(offer, wanted);
  const other = purpose === "friends" ? { who: build.site ? "here" : "link", name: "" } : botPlan(chosenBot());
  const plans = [{ who: "here", name: load("name", "") }, ...Array(count - 1).fill(other)];
  return html`
    <${SeatsForm} plans=${plans} terms=${() => ({ ruleset: offer.whole ?? offer.name })}>
      <${RulesetAndPlayers} offer=${offer} onOffer=${setOffer} players=${count} onPlayers=${setWanted} />
    <//>
  `;
}
