import { fileUrl, newerVersion } from "../boot.js";
import { LANGUAGES, chooseLanguage, language, t } from "./i18n.js";
import { Icon } from "./Icon.js";
import { toast } from "./toasts.js";
import { useTitle } from "./router.js";
import { classes, html } from "./ui.js";

const ICON = fileUrl("favicon.svg");

/** Draws a button for each language but the present one. */
export function LanguageSwitch() {
  /** @param {string} code */
  const choose = (code) =>
    chooseLanguage(code).catch(async () => toast(t((await newerVersion()) ? "app.outdated" : "app.unreachable")));
  return Object.entries(LANGUAGES)
    .filter(([code]) => code !== language.value)
    .map(
      ([code, name]) => html`
        <button type="button" class="button quiet" lang=${code} onClick=${() => choose(code)}>
          <${Icon} name="globe" />${name}
        </button>
      `,
    );
}

/**
 * Draws the frame of every page but the table: the way home, the language, and a heading.
 * @param {{title: string, class?: string, children?: import("./ui.js").Children}} props
 */
export function Page({ title, class: name, children }) {
  useTitle(title);
  return html`
    <header class="top-bar">
      <a class="brand" href="./" aria-label=${t("app.home_link")}><img src=${ICON} alt="" />BZZZ</a>
      <${LanguageSwitch} />
    </header>
    <main class=${classes("page", name)}>
      <h1 tabindex="-1">${title}</h1>
      ${children}
    </main>
  `;
}

/**
 * Draws a page that could not be shown, and what to do about it.
 * @param {{title: string, children?: import("./ui.js").Children}} props
 */
export function ErrorPage({ title, children }) {
  return html`
    <${Page} title=${title} class="narrow">
      <div class="card stack">
        ${children}
        <div class="row"><a class="button primary" href="./">${t("app.home")}</a></div>
      </div>
    <//>
  `;
}

/** @param {{text?: string}} props */
export function Loading({ text = t("app.loading") }) {
  return html`<main class="loading"><img src=${ICON} alt="" /><h1 aria-live="polite">${text}</h1></main>`;
}
