// These parts show only on the static site, where the table service runs in the browser itself.
import { transport } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { t } from "../lib/i18n.js";
import { names } from "../lib/storage.js";
import { Store, useStore } from "../lib/store.js";
import { html } from "../lib/ui.js";
import { keyChanges } from "../lobby/savedGames.js";
import { SaveBackup } from "./backup.js";

/** Chrome hands over its offer to install the app, for the page to make at a time of its choosing. */
const installOffer = new Store(/** @type {(Event & {prompt?: () => void}) | null} */ (null));
addEventListener("beforeinstallprompt", (event) => installOffer.set(event));

/**
 * Says in one line that something needs a server, and unfolds how to get one.
 * @param {{what: "links" | "print"}} props
 */
export const NeedsServer = ({ what }) => html`
  <details class="needs-server">
    <summary>${t(`device.server.${what}`)}</summary>
    <p>${t("device.server.how")} <code>make play</code></p>
  </details>
`;

/** Shows how far the engine has loaded, or why it could not start. */
export function EngineStatus() {
  const { state, loaded, total, code } = useStore(
    /** @type {NonNullable<typeof transport.engine>} */ (transport.engine),
  );
  if (state === "ready") return null;
  if (state === "loading")
    return html`
      <aside class="engine-loading">
        <label>
          ${t("device.engine.loading")}
          ${loaded < total ? html`<progress key="fetching" max=${total} value=${loaded} />` : html`<progress />`}
        </label>
      </aside>
    `;
  return html`
    <aside class="engine-failed note bad">
      <p role="alert">${t(`device.engine.${code}`)}</p>
      ${code !== "too_old" && html`<button class="button" onClick=${transport.retry}>${t("app.retry")}</button>`}
    </aside>
  `;
}

/** Once there is something to lose, asks the browser to keep it, and offers other ways if the browser will not. */
export function KeepOffer() {
  useStore(keyChanges);
  const offer = useStore(installOffer);
  const atStake = ["game:", "result:", "ruleset:", "draft:"].some((start) => names(start).length);
  const { value: kept = true } = useFetched(
    async () => !atStake || Boolean(await navigator.storage?.persist?.()),
    [atStake],
  );
  if (kept || matchMedia("(display-mode: standalone)").matches) return null;
  const install = () => {
    offer?.prompt?.();
    installOffer.set(null);
  };
  return html`
    <section class="card stack keep-offer">
      <p>${t("device.keep")} ${"standalone" in navigator && t("device.keep_iphone")}</p>
      ${offer && html`<button class="button" onClick=${install}>${t("device.install")}</button>`}
      <${SaveBackup} />
    </section>
  `;
}
