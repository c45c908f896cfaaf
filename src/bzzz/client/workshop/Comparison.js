// Bots play the draft and another ruleset, or the draft at several values of one number.
import { build } from "../boot.js";
import { openInTab } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { html, useState } from "../lib/ui.js";
import { RadioGroup } from "../lib/inputs.js";
import { DEFAULT_PLAYERS } from "../lobby/newGame.js";
import { Answer } from "./Answer.js";
import { BaselinePicker, sameRules, usualBaseline } from "./Baseline.js";
import { Progress, useBotGames } from "./botGames.js";
import { SweepForm } from "./Sweep.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */
/** @typedef {import("./preview.js").Valid} Valid */
/** @typedef {{a?: Ruleset, b: Ruleset, sweep?: import("./Sweep.js").Swept}} Question */

/** A browser plays far more slowly than the installed program. */
const EFFORTS = build.site
  ? { quick: { games: 100 }, thorough: { games: 1000, bots: "hard:30" } }
  : { quick: { games: 1000 }, thorough: { games: 2000, bots: "hard:30" } };

/** @param {{original: Ruleset, variant: Valid, editing?: string, onClose: () => void}} props */
export function Comparison({ original, variant, editing, onClose }) {
  const [what, setWhat] = useState("two");
  return html`
    <${Dialog} title=${t("workshop.compare.title")} class="wide lab" guarded onClose=${onClose}>
      <${RadioGroup}
        legend=${t("workshop.compare.what")}
        options=${["two", "sweep"].map((each) => [each, t(`workshop.compare.what.${each}`)])}
        value=${what}
        onChange=${setWhat}
      />
      ${
        what === "two"
          ? html`<${Two} original=${original} b=${variant.ruleset} editing=${editing} />`
          : html`<${Sweep} variant=${variant} />`
      }
    <//>
  `;
}

/** @param {{original: Ruleset, b: Ruleset, editing?: string}} props */
function Two({ original, b, editing }) {
  const [baseline, setBaseline] = useState(() => usualBaseline(original, b));
  const { value } = useFetched(
    () =>
      baseline.load().then(
        (a) => ({ baseline, a, error: null }),
        (error) => ({ baseline, a: null, error }),
      ),
    [baseline],
  );
  const { a, error } = value?.baseline === baseline ? value : { a: null, error: null };
  return html`
    <${BaselinePicker}
      label=${t("workshop.compare.with")}
      original=${original}
      editing=${editing}
      chosen=${baseline}
      onChoose=${setBaseline}
    />
    <${ErrorMessage} error=${error} file=${baseline.title} />
    ${
      a &&
      (sameRules(a, b)
        ? html`<p class="note" role="status">${t("workshop.compare.same")}</p>`
        : html`<${Terms} question=${{ a, b }} />`)
    }
  `;
}

/** @param {{variant: Valid}} props */
function Sweep({ variant }) {
  const [sweep, setSweep] = useState(/** @type {import("./Sweep.js").Swept | null} */ (null));
  return html`
    <${SweepForm} variant=${variant} onSweep=${setSweep} />
    ${sweep && html`<${Terms} question=${{ b: variant.ruleset, sweep }} />`}
  `;
}

/** @param {{question: Question}} props */
function Terms({ question }) {
  const { a, b, sweep } = question;
  const counts = Object.keys(b.bees)
    .filter((count) => count in (a ?? b).bees)
    .map(Number);
  const [players, setPlayers] = useState(counts.includes(DEFAULT_PLAYERS) ? DEFAULT_PLAYERS : counts[0]);
  const [effort, setEffort] = useState(/** @type {keyof typeof EFFORTS} */ ("quick"));
  if (!players) return html`<p class="note bad">${t("workshop.compare.no_count")}</p>`;
  const body = { ...question, players, ...EFFORTS[effort] };
  return html`
    <div class="terms">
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
      <${RadioGroup}
        legend=${t("workshop.compare.effort")}
        options=${Object.keys(EFFORTS).map((each) => [each, t(`workshop.compare.${each}`)])}
        value=${effort}
        onChange=${setEffort}
      />
    </div>
    <${Run} key=${JSON.stringify([players, effort, sweep])} body=${body} />
  `;
}

/** @param {{body: Question & {games: number}}} props */
function Run({ body }) {
  const [count, setCount] = useState(body.games);
  const games = useBotGames({ ...body, games: count }, [count]);
  const { progress } = games;
  const answer = progress?.answer;
  const enough = progress?.status === "done" && answer?.more_games && (progress.compared ?? 0) + answer.more_games;
  return html`
    <${Progress} games=${games} />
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
              <button class="button" onClick=${() => setCount(enough)}>
                ${t("workshop.compare.again", { games: enough.toLocaleString(language.value) })}
              </button>
            `
          }
        </div>
      `
    }
  `;
}
