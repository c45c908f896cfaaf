// This module notifies of what a table waits for. Where nothing can be pushed, a page that is open but out of sight
// still tells by itself.
import { canNotify, existingWorker, notificationsOn, pushRefused, startWorker, syncPush } from "../device/push.js";
import { say, t } from "../lib/i18n.js";
import { useStored } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { toast } from "../lib/toasts.js";
import { html, useLayoutEffect } from "../lib/ui.js";

/** Only iPhones and iPads have both, and `standalone` is true in an installed app. */
const needsInstalling = isSecureContext && Reflect.get(navigator, "standalone") === false && "ontouchend" in document;

/** @param {import("./connection.js").TableView | null} view */
export function useNotifications(view) {
  // An ordinary effect waits for a frame, and a hidden page draws none.
  useLayoutEffect(() => {
    if (!view?.awaited || !document.hidden || !notificationsOn()) return;
    const { id, title, body } = view.awaited;
    // A browser may refuse at any time, and the tab's title still tells.
    startWorker().then(
      ({ active }) => active?.postMessage({ title: say(title), body: say(body), tag: view.id, prompt: id }),
      console.warn,
    );
  }, [view?.awaited?.id]);

  useLayoutEffect(() => {
    if (!view) return;
    const dismiss = async () => {
      if (document.hidden) return;
      for (const shown of (await (await existingWorker())?.getNotifications()) ?? [])
        if (shown.tag.startsWith(view.id)) shown.close();
    };
    dismiss();
    addEventListener("visibilitychange", dismiss);
    return () => removeEventListener("visibilitychange", dismiss);
  }, [view?.id]);
}

export function NotificationSwitch() {
  const [, setWanted] = useStored("notify", false);
  const refused = useStore(pushRefused);
  if (!canNotify)
    return html`<p class="muted">${t(needsInstalling ? "lobby.notify.install" : "lobby.notify.impossible")}</p>`;
  const on = notificationsOn();
  /** @param {{currentTarget: HTMLInputElement}} event */
  const toggle = async ({ currentTarget: box }) => {
    const granted = !on && (await Notification.requestPermission()) === "granted";
    if (!on && !granted) toast(t("lobby.notify.refused"));
    box.checked = granted;
    setWanted(granted);
    syncPush();
  };
  return html`
    <label class="check"><input type="checkbox" checked=${on} onChange=${toggle} />${t("lobby.notify")}</label>
    ${on && refused && html`<p class="muted" role="status">${t("lobby.notify.open_only")}</p>`}
  `;
}
