// A notification when it is this device's turn and its page is out of sight. Plain http allows none,
// and neither does a browser's tab on an iPhone.
import { t } from "../lib/i18n.js";
import { toast } from "../lib/toasts.js";
import { load, useStored } from "../lib/storage.js";
import { html, useLayoutEffect } from "../lib/ui.js";

const possible = isSecureContext && "Notification" in window && "serviceWorker" in navigator;
const allowed = () => possible && Notification.permission === "granted";

/** Phones show notifications only through a service worker. Ours does nothing else. */
async function notifier() {
  const registration = await navigator.serviceWorker.register(new URL("notifier.js", import.meta.url));
  const worker = registration.installing ?? registration.waiting;
  if (worker && !registration.active) {
    await new Promise((resolve) => worker.addEventListener("statechange", () => registration.active && resolve(null)));
  }
  return registration;
}

/** @param {import("./connection.js").TableView | null} view */
export function useTurnNotification(view) {
  const seat = view?.position?.to_move.find((mover) => view.yours.includes(mover));
  // An ordinary effect waits for a frame, and a hidden page draws none.
  useLayoutEffect(() => {
    if (!view || seat === undefined || !document.hidden || !allowed() || !load("notify", false)) return;
    const options = {
      body: t("lobby.notify.body", { name: view.seats[seat].name ?? "" }),
      tag: view.id,
      data: location.href,
    };
    const shown = notifier().then(async (registration) => {
      await registration.showNotification(t("lobby.notify.title"), options);
      return registration.getNotifications({ tag: view.id });
    });
    // A browser may refuse at any time, and the tab's title still tells.
    const dismiss = () =>
      void shown.then(
        (all) => {
          for (const one of all) one.close();
        },
        () => {},
      );
    addEventListener("visibilitychange", dismiss, { once: true });
    return () => removeEventListener("visibilitychange", dismiss);
  }, [view?.prompt, seat]);
}

export function NotificationSwitch() {
  const [wanted, setWanted] = useStored("notify", false);
  if (!possible) return html`<p class="muted">${t("lobby.notify.impossible")}</p>`;
  const on = wanted && allowed();
  /** @param {{currentTarget: HTMLInputElement}} event */
  const toggle = async ({ currentTarget: box }) => {
    if (!on && (await Notification.requestPermission()) !== "granted") toast(t("lobby.notify.refused"));
    box.checked = !on && allowed();
    setWanted(box.checked);
  };
  return html`
    <label class="check"><input type="checkbox" checked=${on} onChange=${toggle} />${t("lobby.notify")}</label>
  `;
}
