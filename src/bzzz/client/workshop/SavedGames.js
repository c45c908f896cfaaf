// This dialog studies games that were played and saved.
import { post } from "../lib/api.js";
import { useAction } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { download } from "../lib/download.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { FileButton } from "../lib/FileButton.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useState } from "../lib/ui.js";
import { Answer } from "./Answer.js";

/** @typedef {{name: string, content: string}} SavedGame its bytes are in Base64, since the server decodes the text */
/** @typedef {{studies: {about: string[], answer: import("./Answer.js").LabAnswer}[], unused: string[]}} Survey */

/** @type {(file: File) => Promise<SavedGame>} */
async function read(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  return { name: file.name, content: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) };
}

/** @type {(games: SavedGame[], query?: string) => Promise<any>} */
const study = (games, query = "") =>
  post(`api/workshop/studies?language=${language.value}${query}`, { games }, { seconds: 120 });

/** @param {{onClose: () => void}} props */
export function SavedGames({ onClose }) {
  const [{ games, survey }, setStudied] = useState({
    games: /** @type {SavedGame[]} */ ([]),
    survey: /** @type {Survey} */ ({ studies: [], unused: [] }),
  });
  const { run, busy, error } = useAction();
  /** @param {File[]} files */
  const choose = (...files) =>
    run(async () => {
      const chosen = await Promise.all(files.map(read));
      setStudied({ games: chosen, survey: await study(chosen) });
    });
  /** @param {number} index */
  const report = (index) =>
    run(async () => download("bzzz-study.html", (await study(games, `&report=${index}`)).report, "text/html"));

  return html`
    <${Dialog} title=${t("workshop.games")} class="wide lab" guarded onClose=${onClose}>
      <p role="status">${t(busy ? "workshop.games.reading" : "workshop.games.help")}</p>
      <div><${FileButton} label=${t("workshop.games.choose")} multiple onFile=${choose} /></div>
      <${ErrorMessage} error=${error} />
      ${
        survey.unused.length > 0 &&
        html`
          <div class="note" role="status">
            <p>${t("workshop.games.unused", { count: survey.unused.length })}</p>
            <ul class="faults">${survey.unused.map((why) => html`<li>${why}</li>`)}</ul>
          </div>
        `
      }
      ${survey.studies.map(
        ({ about: [title, ...notes], answer }, index) => html`
          <h3>${title}</h3>
          <p class="muted">${notes.join(" ")}</p>
          <${Answer} answer=${answer} />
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
