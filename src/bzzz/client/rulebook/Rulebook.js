// The server writes a ruleset's rulebook, so that the printed one is the same.
import { get, post } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { say, t } from "../lib/i18n.js";
import { Page } from "../lib/Page.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { classes, h, html } from "../lib/ui.js";
import { unknown } from "../lib/unknown.js";
import { addressOf } from "../lib/router.js";
import { DEFAULT_RULESET } from "../lobby/newGame.js";
import { Picture } from "./Picture.js";

/** @typedef {import("../lib/i18n.js").Phrase} Phrase */
/** @typedef {{text: Phrase, house: boolean}[]} Paragraph */
/**
 * @typedef {{block: "heading", name: string, level: number, text: Phrase}
 *   | {block: "paragraph", sentences: Paragraph}
 *   | {block: "steps", numbered: boolean, items: Paragraph[]}
 *   | {block: "figures", size: string, figures: {picture: import("./Picture.js").Drawing, text: Phrase}[]}} Block
 */

/** @param {{query: URLSearchParams}} props */
export function RulebookPage({ query }) {
  const table = encodeURIComponent(query.get("table") ?? "");
  const { value, error } = useFetched(
    () => get(table ? `api/tables/${table}/ruleset` : `api/rulesets/${DEFAULT_RULESET}`),
    [table],
  );
  return html`
    <${Page} title=${t("rulebook.title")} class="rulebook-page">
      <${ErrorMessage} error=${error} />
      ${
        value &&
        html`
          ${
            table &&
            html`
              <p>${t("rulebook.of_table", { name: value.name })}</p>
              <div><a class="button" href=${addressOf(`t/${table}`)}>${t("rulebook.back_to_table")}</a></div>
            `
          }
          <div class="card"><${Rulebook} ruleset=${value} top=${2} /></div>
        `
      }
    <//>
  `;
}

/**
 * @param {{ruleset: import("../lib/types.js").Ruleset, top?: number}} props `top` is the level of its chief headings
 */
export function Rulebook({ ruleset, top = 3 }) {
  const { value, error } = useFetched(() => /** @type {Promise<Block[]>} */ (post("api/rulebook", ruleset)), [ruleset]);
  if (!value) return error ? html`<${ErrorMessage} error=${error} />` : html`<p>${t("app.loading")}</p>`;
  const chapters = value.flatMap((block) => (block.block === "heading" && block.level === 1 ? [block] : []));
  return html`
    <article class="rulebook">
      <nav aria-label=${t("rulebook.contents")} class="row">
        ${chapters.map(({ name, text }) => html`<a class="button quiet" href="#rules-${name}">${say(text)}</a>`)}
      </nav>
      ${value.map((block) => drawBlock(block, top))}
    </article>
  `;
}

/** @type {(block: Block, top: number) => import("../lib/ui.js").Children} */
function drawBlock(block, top) {
  switch (block.block) {
    case "heading":
      return h(
        `h${top + block.level - 1}`,
        { id: `rules-${block.name}`, tabIndex: -1, class: `level-${block.level}` },
        say(block.text),
      );
    case "paragraph":
      return html`<p>${sentences(block.sentences)}</p>`;
    case "steps":
      return h(block.numbered ? "ol" : "ul", null, ...block.items.map((item) => html`<li>${sentences(item)}</li>`));
    case "figures":
      return html`
        <div class=${classes("figures", block.size)}>
          ${block.figures.map(
            ({ picture, text }) => html`
              <figure><${Picture} drawn=${picture} /><figcaption>${say(text)}</figcaption></figure>
            `,
          )}
        </div>
      `;
    default:
      throw unknown("block", block);
  }
}

/** @param {Paragraph} paragraph */
const sentences = (paragraph) =>
  paragraph.map(({ text, house }) => [
    house ? html`<mark><span class="sr-only">${t("rulebook.house")}: </span>${say(text)}</mark>` : say(text),
    " ",
  ]);
