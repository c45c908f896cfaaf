import { useAction } from "../lib/async.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { FileButton } from "../lib/FileButton.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useState } from "../lib/ui.js";
import { openBackup, saveBackup } from "./backup.js";

export function SaveBackup() {
  const { run, busy, error } = useAction();
  return html`
    <button class="button" aria-disabled=${busy} onClick=${() => run(saveBackup)}>
      <${Icon} name="download" />${t("device.file.save")}
    </button>
    <${ErrorMessage} error=${error} />
  `;
}

export function OpenBackup() {
  const [outcome, setOutcome] = useState("");
  const { run, busy, error } = useAction();
  /** @param {File} file */
  const open = async (file) => {
    setOutcome("");
    const { restored, failures } = await openBackup(file);
    const left = failures.length ? t("device.file.left_out", { count: failures.length }) : "";
    setOutcome(`${t("device.file.opened", { count: restored })} ${left}`);
    if (failures.length) throw failures[0];
  };
  return html`
    <${FileButton} label=${t("device.file.open")} onFile=${(/** @type {File} */ file) => run(() => open(file))} />
    ${(busy || outcome) && html`<p class="note" role="status">${busy ? t("app.loading") : outcome}</p>`}
    <${ErrorMessage} error=${error} />
  `;
}
