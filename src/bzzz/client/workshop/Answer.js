// This module shows what the lab concludes, as it opens the report and the terminal's output too.
import { t } from "../lib/i18n.js";
import { addressOf } from "../lib/router.js";
import { html } from "../lib/ui.js";
import { keepFile } from "../lobby/records.js";

/** @typedef {{side: string, text: string, length: number}} Bar */
/** @typedef {{label: string, record: object, move: number}} Example */
/** @typedef {{caption: string, rows: {label: string, bars: Bar[]}[]}} Chart */
/**
 * @typedef {object} LabAnswer
 * @property {string[]} changes
 * @property {{text: string, tone: string, picture: Chart | null, examples: Example[]}[]} sentences
 * @property {number | null} more_games
 */

/** The longest bar takes this share of a row's width, and the rest is for its figure. */
const LONGEST_BAR = 0.5;

/** @param {{answer: LabAnswer}} props */
export function Answer({ answer: { changes, sentences } }) {
  return html`
    ${
      changes.length > 0 &&
      html`
        <div class="changes">
          <h3>${t("workshop.compare.changes")}</h3>
          <ul>${changes.map((change) => html`<li>${change}</li>`)}</ul>
        </div>
      `
    }
    <ol class="answer plain">
      ${sentences.map(
        ({ text, tone, picture, examples }) => html`
          <li class=${`tone-${tone}`}>
            <p>${text}</p>
            ${picture && html`<${Bars} chart=${picture} />`}
            ${examples.length > 0 && html`<div class="examples">${examples.map(exampleButton)}</div>`}
          </li>
        `,
      )}
    </ol>
  `;
}

/** @param {Example} example */
function exampleButton({ label, record, move }) {
  // A tab that this one opens starts with a copy of what it keeps, and the answer stays on show here.
  const show = () =>
    open(addressOf(`replay?file=${keepFile(new TextEncoder().encode(JSON.stringify(record)).buffer)}&move=${move}`));
  return html`<button class="button quiet" onClick=${show}>${label}</button>`;
}

/** @param {{chart: Chart}} props */
function Bars({ chart: { caption, rows } }) {
  /** @param {Bar} bar */
  const drawn = ({ side, text, length }) => html`
    <div class=${`side-${side}`}>
      <span class="bar" style=${{ width: `${LONGEST_BAR * length}%` }} />
      ${text}${side && html` <span class="muted">${t(`workshop.compare.side.${side}`)}</span>`}
    </div>
  `;
  return html`
    <figure>
      ${caption && html`<figcaption>${caption}</figcaption>`}
      <dl>${rows.map(({ label, bars }) => html`<dt>${label}</dt><dd>${bars.map(drawn)}</dd>`)}</dl>
    </figure>
  `;
}
