import { build } from "../boot.js";
import { Dialog } from "../lib/Dialog.js";
import { t } from "../lib/i18n.js";
import { useStore } from "../lib/store.js";
import { html, useState } from "../lib/ui.js";
import { keyChanges, unstoredGames } from "../lobby/savedGames.js";
import { SaveBackup } from "./BackupButtons.js";
import { OwnLink } from "./DeviceDialog.js";
import { seatsAtRisk } from "./recovery.js";

/** Says, once for each game, that the browser would keep neither its key nor the cookie. */
export function StorageWarning() {
  useStore(keyChanges);
  const [warned, setWarned] = useState(/** @type {string[]} */ ([]));
  const atRisk = useStore(seatsAtRisk) ? unstoredGames() : [];
  if (atRisk.every((id) => warned.includes(id))) return null;
  return html`
    <${Dialog} title=${t("device.unstored_title")} onClose=${() => setWarned(atRisk)}>
      <p class="note bad">${t(build.site ? "device.unstored_site" : "device.unstored")}</p>
      <${build.site ? SaveBackup : OwnLink} />
    <//>
  `;
}
