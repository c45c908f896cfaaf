import { Dialog } from "../lib/Dialog.js";
import { t } from "../lib/i18n.js";
import { load, saveWithBackup } from "../lib/storage.js";
import { useStore } from "../lib/store.js";
import { html, useState } from "../lib/ui.js";
import { keyChanges, unstoredGames } from "../lobby/savedGames.js";
import { OwnLink } from "./DeviceDialog.js";

/** Says, once for each game, that the browser would not store its key. */
export function StorageWarning() {
  useStore(keyChanges);
  const [warned, setWarned] = useState(() => load("warned", /** @type {string[]} */ ([])));
  const atRisk = unstoredGames();
  if (atRisk.every((id) => warned.includes(id))) return null;
  const close = () => {
    saveWithBackup("warned", atRisk);
    setWarned(atRisk);
  };
  return html`
    <${Dialog} title=${t("device.unstored_title")} onClose=${close}>
      <p class="note bad">${t("device.unstored")}</p>
      <${OwnLink} />
    <//>
  `;
}
