// Bots play the original and the draft, and the answer sharpens while one watches.
import { get, post, request } from "../lib/api.js";
import { pause, useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { html, useState } from "../lib/ui.js";
import { RadioGroup } from "../lib/inputs.js";
import { DEFAULT_PLAYERS } from "../lobby/newGame.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/** @typedef {{id: string, status: string, games: number, total: number, findings: string[], report: boolean}} Status */

const POLL_MS = 1000;

/** @param {{original: Ruleset, variant: Ruleset, onClose: () => void}} props */
export function Comparison({ original, variant, onClose }) {
  const counts = Object.keys(variant.bees)
    .filter((count) => count in original.bees)
    .map(Number);
  const [players, setPlayers] = useState(counts.includes(DEFAULT_PLAYERS) ? DEFAULT_PLAYERS : counts[0]);
  const [progress, setProgress] = useState(/** @type {Status | null} */ (null));
  const { error } = useFetched(
    async (signal) => {
      setProgress(null);
      if (!players) return;
      const { id } = await post("api/workshop/comparisons", {
        a: original,
        b: variant,
        players,
        language: language.value,
      });
      const path = `api/workshop/comparisons/${id}`;
      while (!signal.aborted) {
        const latest = await get(path);
        if (!signal.aborted) setProgress(latest);
        if (latest.status === "done") return;
        await pause(POLL_MS);
      }
      await request("DELETE", path);
    },
    [players],
  );

  return html`
    <${Dialog} title=${t("workshop.compare.title", { name: original.name })} class="wide" onClose=${onClose}>
      ${!players && html`<p class="note bad">${t("workshop.compare.no_count")}</p>`}
      ${
        counts.length > 1 &&
        html`
          <${RadioGroup}
            legend=${t("workshop.compare.players")}
            options=${counts.map((count) => [count, String(count)])}
            value=${players}
            onChange=${setPlayers}
          />
        `
      }
      <${ErrorMessage} error=${error} />
      ${players && !error && html`<${Progress} progress=${progress} />`}
      <ul class="findings">${progress?.findings.map((finding) => html`<li>${finding}</li>`)}</ul>
      ${
        progress?.report &&
        html`
          <div>
            <a class="button primary" target="_blank" href="api/workshop/comparisons/${progress.id}/report">
              <${Icon} name="chart" />${t("workshop.compare.report")}
            </a>
          </div>
        `
      }
    <//>
  `;
}

/** @param {{progress: Status | null}} props */
function Progress({ progress }) {
  const status = t(`workshop.compare.${progress?.status ?? "compiling"}`, {
    games: progress?.games ?? 0,
    total: progress?.total ?? 0,
  });
  return html`
    <label class="field">${status}<progress max=${progress?.total || 1} value=${progress?.games ?? 0} /></label>
  `;
}
