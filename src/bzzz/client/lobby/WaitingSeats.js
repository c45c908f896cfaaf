// Before the start, people rename and leave their seats here, and the host fills and frees them.
import { forgetForGood } from "../device/recovery.js";
import { useAction } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { save } from "../lib/storage.js";
import { html, useState } from "../lib/ui.js";
import { NameInput } from "../lib/inputs.js";
import { useOtherBots } from "./labels.js";
import { botAt, useLevel, LevelSlider } from "./levels.js";
import { Seats } from "./Seats.js";

/** @typedef {import("./WaitingRoom.js").AtTable} AtTable */

/** @type {(icon: "pencil" | "close", label: string, onClick: () => void) => import("../lib/ui.js").Children} */
const iconButton = (icon, label, onClick) => html`
  <button class="button quiet round" aria-label=${label} title=${label} onClick=${onClick}>
    <${Icon} name=${icon} />
  </button>
`;

/** @param {AtTable} props */
export function WaitingSeats({ view, connection }) {
  const [filling, setFilling] = useState(-1);
  const [renaming, setRenaming] = useState(-1);
  const [level, setLevel] = useLevel();
  const bots = useOtherBots();
  const { run, error } = useAction();

  /** @type {(seat: number, body: object) => void} */
  const setSeat = (seat, body) => {
    setFilling(-1);
    run(() => connection.change("PUT", `seats/${seat}`, body));
  };
  /** @param {number} seat */
  const leave = async (seat) => {
    await connection.leave([seat]);
    if (view.yours.length === 1 && !view.host && view.seats[seat].was === null) await forgetForGood(view.id);
  };
  /** @param {number} seat */
  const controls = (seat) => {
    const { open, invited, stand_in } = view.seats[seat];
    const name = view.seats[seat].name ?? "";
    if (view.can_reclaim.includes(seat)) {
      const reclaim = () => run(() => connection.takeBack([seat]));
      return html`<button class="button" onClick=${reclaim}>${t("lobby.take_back")}</button>`;
    }
    if (view.yours.includes(seat)) {
      if (invited || stand_in) return null;
      return [
        iconButton("pencil", t("lobby.rename", { name }), () => setRenaming(seat)),
        iconButton("close", t("lobby.leave", { name }), () => run(() => leave(seat))),
      ];
    }
    if (!view.host) return null;
    if (!open) return iconButton("close", t("lobby.free_seat", { name }), () => setSeat(seat, { open: true }));
    return html`
      <button class="button" onClick=${() => setFilling(seat)}><${Icon} name="bot" />${t("lobby.add_bot")}</button>
    `;
  };

  return html`
    <${Seats} view=${view} controls=${controls} />
    <${ErrorMessage} error=${error} />
    ${
      filling >= 0 &&
      html`
        <${Dialog} title=${t("lobby.which_bot")} onClose=${() => setFilling(-1)}>
          <${LevelSlider} level=${level} onChange=${setLevel} />
          <button class="button primary" onClick=${() => setSeat(filling, { bot: botAt(level) })}>
            ${t("lobby.add_level", { number: level })}
          </button>
          ${bots.map(
            ([bot, label]) => html`<button class="button" onClick=${() => setSeat(filling, { bot })}>${label}</button>`,
          )}
        <//>
      `
    }
    ${
      view.yours.includes(renaming) &&
      html`<${RenameDialog} view=${view} connection=${connection} seat=${renaming} onClose=${() => setRenaming(-1)} />`
    }
  `;
}

/** @param {AtTable & {seat: number, onClose: () => void}} props */
function RenameDialog({ view, connection, seat, onClose }) {
  const before = view.seats[seat].name ?? "";
  const [name, setName] = useState(before);
  const { run, busy, error } = useAction();
  /** @param {Event} event */
  const submit = (event) => {
    event.preventDefault();
    run(async () => {
      await connection.change("PUT", `seats/${seat}`, { name: name.trim() });
      if (view.yours.length === 1) save("name", name.trim());
      onClose();
    });
  };
  return html`
    <${Dialog} title=${t("lobby.rename", { name: before })} onClose=${onClose}>
      <form class="stack" onSubmit=${submit} aria-busy=${busy}>
        <label class="field">${t("lobby.new_name")}<${NameInput} required value=${name} onChange=${setName} /></label>
        <${ErrorMessage} error=${error} />
        <button class="button primary">${t("lobby.rename_yes")}</button>
      </form>
    <//>
  `;
}
