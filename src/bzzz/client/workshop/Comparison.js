// Bots play the draft and another ruleset, and the answer sharpens while one watches.
import { get, openInTab, post, request } from "../lib/api.js";
import { pause, useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { html, useState } from "../lib/ui.js";
import { RadioGroup } from "../lib/inputs.js";
import { DEFAULT_PLAYERS } from "../lobby/newGame.js";
import { Answer } from "./Answer.js";
import { BaselinePicker, sameRules, usualBaseline } from "./Baseline.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/**
 * @typedef {{id: string, status: string, games: number, total: number, compared?: number, report: boolean,
 *   about?: string[], answer?: import("./Answer.js").LabAnswer | null}} Status
 */

const POLL_MS = 500;

/** @param {{original: Ruleset, variant: Ruleset, editing?: string, onClose: () => void}} props */
export function Comparison({ original, variant, editing, onClose }) {
  const [baseline, setBaseline] = useState(() => usualBaseline(original, variant));
  const { value, error } = useFetched(async () => ({ baseline, ruleset: await baseline.load() }), [baseline]);
  const other = value?.baseline === baseline ? value.ruleset : null;
  return html`
    <${Dialog} title=${t("workshop.compare.title")} class="wide lab" guarded onClose=${onClose}>
      <${BaselinePicker}
        original=${original}
        editing=${editing}
        chosen=${baseline}
        onChoose=${setBaseline}
      />
      <${ErrorMessage} error=${error} file=${baseline.title} />
      ${other && html`<${Players} a=${other} b=${variant} />`}
    <//>
  `;
}

/** @param {{a: Ruleset, b: Ruleset}} props */
function Players({ a, b }) {
  const counts = Object.keys(b.bees)
    .filter((count) => count in a.bees)
    .map(Number);
  const [players, setPlayers] = useState(counts.includes(DEFAULT_PLAYERS) ? DEFAULT_PLAYERS : counts[0]);
  if (sameRules(a, b)) return html`<p class="note" role="status">${t("workshop.compare.same")}</p>`;
  if (!players) return html`<p class="note bad">${t("workshop.compare.no_count")}</p>`;
  return html`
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
    <${Run} key=${players} a=${a} b=${b} players=${players} />
  `;
}

/** @param {{a: Ruleset, b: Ruleset, players: number}} props */
function Run({ a, b, players }) {
  const [games, setGames] = useState(/** @type {number | undefined} */ (undefined));
  const [progress, setProgress] = useState(/** @type {Status | null} */ (null));
  const { error } = useFetched(
    async (signal) => {
      setProgress(null);
      const { id } = await post("api/workshop/comparisons", { a, b, players, games, language: language.value });
      const path = `api/workshop/comparisons/${id}`;
      while (!signal.aborted) {
        const latest = await get(path);
        if (!signal.aborted) setProgress(latest);
        if (latest.status === "done") return;
        await pause(POLL_MS);
      }
      await request("DELETE", path);
    },
    [games],
  );
  const answer = progress?.answer;
  const enough = progress?.status === "done" && answer?.more_games && (progress.compared ?? 0) + answer.more_games;
  return html`
    <${ErrorMessage} error=${error} />
    ${!error && html`<${Progress} progress=${progress} />`}
    ${answer && html`<${Answer} answer=${answer} /><p class="muted">${progress.about?.join(" ")}</p>`}
    ${
      progress?.report &&
      html`
        <div class="row">
          <button class="button primary" onClick=${() => openInTab(`api/workshop/comparisons/${progress.id}/report`)}>
            <${Icon} name="chart" />${t("workshop.compare.report")}
          </button>
          ${
            enough &&
            html`
              <button class="button" onClick=${() => setGames(enough)}>
                ${t("workshop.compare.again", { games: enough.toLocaleString(language.value) })}
              </button>
            `
          }
        </div>
      `
    }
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
