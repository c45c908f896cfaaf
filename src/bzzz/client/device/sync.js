import { build } from "../boot.js";
import { language } from "../lib/i18n.js";
import { keyChanges } from "../lobby/savedGames.js";
import { syncDeviceLink } from "./deviceLink.js";
import { syncPush } from "./push.js";
import { syncRecovery } from "./recovery.js";

/** Keeps the tables told of this device's secrets and push subscription, whichever page is shown. */
export function keepInSync() {
  if (build.site) return;
  const sync = () => void [syncRecovery(), syncDeviceLink(), syncPush()];
  keyChanges.follow(sync);
  language.follow(sync);
  addEventListener("online", sync);
  addEventListener("visibilitychange", () => document.hidden || sync());
  sync();
}
