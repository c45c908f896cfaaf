// This dialog studies games that were played and saved, and score sheets.
import { build } from "../boot.js";
import { get, post } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { download } from "../lib/download.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { FileButton } from "../lib/FileButton.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useState } from "../lib/ui.js";
import { DEFAULT_RULESET } from "../lobby/newGame.js";
import { Answer } from "./Answer.js";
import { BaselinePicker, bundledOne } from "./Baseline.js";
import { Progress, useBotGames } from "./botGames.js";

/** @typedef {{name: string, content: string}} SavedGame its bytes are in Base64, since the server decodes the text */
/** @typedef {{games: SavedGame[], rules: import("../lib/types.js").Ruleset}} Upload */
/** @typedef {{about: string[], people: boolean, answer: import("./Answer.js").LabAnswer}} Study */
/** @typedef {{studies: Study[], unused: string[]}} Survey */

/** @type {(file: File) => Promise<SavedGame>} */
async function read(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/** @type {(upload: Upload, query?: string) => Promise<any>} */
const study = (upload, query = "") =>
  post(`api/workshop/studies?language=${language.value}${query}`, upload, { seconds: 120 });

/** @type {Survey} */
const NOTHING = { studies: [], unused: [] };
/** A browser plays far more slowly than the installed program. */
const BOT_GAMES = build.site ? 50 : 200;

/** @param {{onClose: () => void}} props */
export function SavedGames({ onClose }) {
  const [rules, setRules] = useState(() => bundledOne(DEFAULT_RULESET));
  const [games, setGames] = useState(/** @type {SavedGame[]} */ ([]));
  const { value } = useFetched(async () => {
    const asked = { games, rules };
    try {
      const upload = { games, rules: await rules.load() };
      return { asked, upload, survey: /** @type {Survey} */ (games.length ? await study(upload) : NOTHING) };
    } catch (error) {
      return { asked, error };
    }
  }, [games, rules]);
  const current = value?.asked.games === games && value.asked.rules === rules ? value : null;
  const { upload, survey = NOTHING } = current ?? {};
  const local = useFetched(() => get("api/server"), []).value?.local;
  const ofPeople = local && survey.studies.some(({ people }) => people);
  const bots = useBotGames(ofPeople ? { saved: upload, games: BOT_GAMES } : null, [ofPeople, upload]);
  const { run, busy, error } = useAction();
  /** @param {File[]} files */
  const choose = (...files) => run(async () => setGames(await Promise.all(files.map(read))));
  /** @param {number} index */
  const report = (index) =>
    run(
      async () => upload && download("bzzz-study.html", (await study(upload, `&report=${index}`)).report, "text/html"),
    );

  return html`
    <${Dialog} title=${t("workshop.games")} class="wide lab" guarded onClose=${onClose}>
      <p role="status">${t(busy || (games.length && !current) ? "workshop.games.reading" : "workshop.games.help")}</p>
      <div><${FileButton} label=${t("workshop.games.choose")} multiple onFile=${choose} /></div>
      ${
        games.some(({ name }) => !/\.json(\.txt)?$/i.test(name)) &&
        html`<${BaselinePicker} label=${t("workshop.games.rules")} chosen=${rules} onChoose=${setRules} />`
      }
      <${ErrorMessage} error=${error ?? current?.error} />
      ${
        survey.unused.length > 0 &&
        html`
          <div class="note" role="status">
            <p>${t("workshop.games.unused", { count: survey.unused.length })}</p>
            <ul class="faults">${survey.unused.map((why) => html`<li>${why}</li>`)}</ul>
          </div>
        `
      }
      ${ofPeople && bots.progress?.status !== "done" && html`<${Progress} games=${bots} />`}
      ${survey.studies.map(
        ({ about: [title, ...notes], answer }, index) => html`
          <h3>${title}</h3>
          <p class="muted">${notes.join(" ")}</p>
          <${Answer} answer=${answer} />
          ${bots.progress?.beside?.[index] && html`<${Beside} ...${bots.progress.beside[index]} />`}
          <div>
            <button class="button" aria-disabled=${busy} onClick=${() => report(index)}>
              <${Icon} name="download" />${t("workshop.compare.report")}
            </button>
          </div>
        `,
      )}
    <//>
  `;
}

/** @param {import("./botGames.js").Beside} props */
function Beside({ sentences, rows: [headings, ...rows], note }) {
  /** @param {string[]} cells */
  const row = ([label, ours, interval, theirs, mark]) =>
    html`<tr><th scope="row">${label}</th><td>${ours}${mark}</td><td>${interval}</td><td>${theirs}</td></tr>`;
  return html`
    <h4>${t("workshop.games.beside")}</h4>
    <p>${sentences.join(" ")}</p>
    <table>
      <thead><tr><td />${headings.slice(1, 4).map((each) => html`<th scope="col">${each}</th>`)}</tr></thead>
      <tbody>${rows.map(row)}</tbody>
    </table>
    <p class="muted">${note}</p>
  `;
}
