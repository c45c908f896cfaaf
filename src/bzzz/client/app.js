// This module starts the client, and shows the page that the address names.
import { build, preload } from "./boot.js";
import { migrateStorage } from "./device/migration.js";
import { recoverSeats } from "./device/recovery.js";
import { EngineStatus } from "./device/site.js";
import { StorageWarning } from "./device/DeviceDialog.js";
import { keepInSync } from "./device/sync.js";
import { setTransport } from "./lib/api.js";
import { language, loadLanguage, preferredLanguage, t } from "./lib/i18n.js";
import { guardInput } from "./lib/input.js";
import { Toasts } from "./lib/toasts.js";
import { Loading, ErrorPage } from "./lib/Page.js";
import { route } from "./lib/router.js";
import { useStore } from "./lib/store.js";
import { tolerateTranslators } from "./lib/translators.js";
import { html, render, useEffect, useErrorBoundary, useState } from "./lib/ui.js";
import { reloadIfOutdated, watchForUpgrades } from "./lib/upgrade.js";

/**
 * Each page names the folders that it imports from, besides those that `boot.js` has fetched.
 * @type {Record<string, [folders: string[], load: () => Promise<any>]>}
 */
const PAGES = {
  "": [[], async () => (await import("./lobby/Home.js")).Home],
  t: [["table", "rulebook"], async () => (await import("./lobby/TablePage.js")).TablePage],
  replay: [["table", "rulebook", "review"], async () => (await import("./review/ReplayPage.js")).ReplayPage],
  rules: [["rulebook"], async () => (await import("./rulebook/Rulebook.js")).RulebookPage],
  workshop: [["rulebook", "workshop"], async () => (await import("./workshop/Workshop.js")).Workshop],
};

/** The usual cause is an upgrade, after which the old files are gone and the table has events that are new here. */
function Broken() {
  const [reloading, setReloading] = useState(true);
  useEffect(() => void reloadIfOutdated().then(setReloading), []);
  if (reloading) return html`<${Loading} />`;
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
    const [folders, load] = PAGES[name] ?? PAGES[""];
    preload(folders)
      .then(load)
      .catch((failure) => {
        console.warn(failure);
        return Broken;
      })
      .then((Component) => setPage({ Component }));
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
    ${build.site && html`<${EngineStatus} />`}
  `;
}

/** @param {import("./lib/api.js").Transport} transport */
export async function start(transport) {
  setTransport(transport);
  migrateStorage();
  guardInput();
  // If the server does not answer now, `keepInSync` goes on asking for the seats.
  await Promise.all([loadLanguage(preferredLanguage()), recoverSeats().catch(console.warn)]);
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));
  root.replaceChildren();
  render(html`<${App} />`, root);
  tolerateTranslators(root);
  keepInSync();
  watchForUpgrades();
}
