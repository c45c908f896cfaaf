// Starts the client, and shows the page that the address names.
import { importModule, noteLoaded, reloadWhenPossible } from "./boot.js";
import { StorageWarning } from "./device/StorageWarning.js";
import { keepInSync } from "./device/sync.js";
import { language, loadLanguage, preferredLanguage, t } from "./lib/i18n.js";
import { followModality } from "./lib/modality.js";
import { Toasts } from "./lib/toasts.js";
import { Loading, ErrorPage } from "./lib/Page.js";
import { route } from "./lib/router.js";
import { useStore } from "./lib/store.js";
import { tolerateTranslators } from "./lib/translators.js";
import { html, render, stylesheetsLoaded, useEffect, useErrorBoundary, useState } from "./lib/ui.js";

/**
 * The server finds the pages' modules here, to list what each one imports.
 * @type {Record<string, [module: string, component: string]>}
 */
const PAGES = {
  "": ["lobby/Home.js", "Home"],
  t: ["lobby/TablePage.js", "TablePage"],
  replay: ["review/ReplayPage.js", "ReplayPage"],
  rules: ["rulebook/Rulebook.js", "RulebookPage"],
  workshop: ["workshop/Workshop.js", "Workshop"],
};

function Broken() {
  return html`
    <${ErrorPage} title=${t("app.broken")}>
      <p>${t("app.broken_help")}</p>
      <div class="row"><button class="button" onClick=${() => location.reload()}>${t("app.reload")}</button></div>
    <//>
  `;
}

/** @param {{path: string, query: URLSearchParams, first: boolean}} props */
function LazyPage({ path, query, first }) {
  const [name, id] = path.split("/");
  const [page, setPage] = useState({ Component: Loading });
  const [error] = useErrorBoundary((thrown) => console.error(thrown));
  useEffect(() => {
    const [module, component] = PAGES[name] ?? PAGES[""];
    const load = async () => {
      const loaded = await importModule(module);
      await stylesheetsLoaded();
      noteLoaded();
      setPage({ Component: loaded[component] });
    };
    load().catch(async (failure) => {
      console.warn(failure);
      await reloadWhenPossible();
      setPage({ Component: Broken });
    });
  }, []);
  useEffect(() => {
    // No page load tells a screen reader that the page has changed.
    if (!first)
      /** @type {HTMLElement | null} */ (document.querySelector("h1[tabindex]"))?.focus({ preventScroll: true });
  }, [page]);
  return error ? html`<${Broken} />` : html`<${page.Component} id=${id} query=${query} />`;
}

const firstRoute = route.value;

function App() {
  useStore(language);
  const now = useStore(route);
  return html`
    <${LazyPage} key=${now.path} ...${now} first=${now === firstRoute} /><${StorageWarning} /><${Toasts} />
  `;
}

export async function start() {
  followModality();
  await loadLanguage(preferredLanguage());
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));
  root.replaceChildren();
  render(html`<${App} />`, root);
  tolerateTranslators(root);
  keepInSync();
}
