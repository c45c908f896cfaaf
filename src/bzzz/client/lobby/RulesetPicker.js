import { post } from "../lib/api.js";
import { useAction } from "../lib/async.js";
import { FileButton } from "../lib/FileButton.js";
import { has, t } from "../lib/i18n.js";
import { Faults, ErrorMessage } from "../lib/ErrorMessage.js";
import { html, useState } from "../lib/ui.js";
import { RadioGroup, Select } from "../lib/inputs.js";
import { allStored } from "../lib/storage.js";
import { keepRuleset, ownRulesets } from "./savedRulesets.js";
import { BUNDLED, ownOffer } from "./newGame.js";
import { ShareButton } from "./sharing.js";

/** @typedef {import("./newGame.js").Offer} Offer */

/** @param {string} name */
export const rulesetTitle = (name) => (has(`lobby.ruleset.${name}`) ? t(`lobby.ruleset.${name}`) : name);

/** @param {Offer} offer */
const idOf = ({ name, whole }) => (whole ? `own:${name}` : name);

/** @param {Offer} offer */
const labelOf = ({ name, whole }) => (whole ? t("lobby.ruleset_own", { name }) : rulesetTitle(name));

/**
 * Offers the rulesets, and the numbers of players that the chosen one allows.
 * @param {{offer: Offer, onOffer: (offer: Offer) => void, players: number, onPlayers: (count: number) => void}} props
 */
export const RulesetAndPlayers = ({ offer, onOffer, players, onPlayers }) => html`
  <${RulesetPicker} chosen=${offer} onChoose=${onOffer} />
  <${RadioGroup}
    legend=${t("lobby.players")}
    value=${players}
    onChange=${onPlayers}
    options=${offer.players.map((count) => [count, String(count)])}
  />
`;

/** @param {{chosen: Offer, onChoose: (offer: Offer) => void}} props */
function RulesetPicker({ chosen, onChoose }) {
  const [upload, setUpload] = useState({ file: "", warnings: [] });
  const { run, error } = useAction();
  const own = ownRulesets().map(ownOffer);
  // Another tab may have forgotten the chosen one, or a namesake that numbered it.
  const kept = chosen.whole ? own.find(({ id }) => id === chosen.id) : chosen;
  const offers = [...BUNDLED, ...(kept ? own : [chosen, ...own.filter(({ name }) => name !== chosen.name)])];

  /** @param {File} file */
  async function check(file) {
    setUpload({ file: file.name, warnings: [] });
    const { ruleset, warnings } = await post("api/rulesets/check", file);
    setUpload({ file: file.name, warnings });
    onChoose(ownOffer(keepRuleset(ruleset)));
  }

  /** @param {string} id */
  const choose = (id) =>
    run(async () => {
      setUpload({ file: "", warnings: [] });
      onChoose(offers.find((offer) => idOf(offer) === id) ?? chosen);
    });

  return html`
    <div class="beside">
      <label class="field">
        ${t("lobby.ruleset")}
        <${Select}
          value=${idOf(kept ?? chosen)}
          options=${offers.map((offer) => [idOf(offer), labelOf(offer)])}
          onChange=${choose}
        />
      </label>
      <${FileButton} label=${t("lobby.upload")} onFile=${(/** @type {File} */ file) => run(() => check(file))} />
    </div>
    ${
      chosen.whole &&
      html`<${ShareButton} class="button quiet" kind="ruleset" file=${() => JSON.stringify(chosen.whole)} />`
    }
    ${!allStored("ruleset:") && html`<p class="note bad" role="status">${t("lobby.ruleset_unstored")}</p>`}
    <${ErrorMessage} error=${error} file=${upload.file} />
    ${
      upload.warnings.length > 0 &&
      html`
        <div class="note" role="status">
          <p>${t("lobby.ruleset_warnings", { file: upload.file })}</p><${Faults} faults=${upload.warnings} />
        </div>
      `
    }
  `;
}
