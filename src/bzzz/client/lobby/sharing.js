// This module sends a ruleset or a finished game in a link, and opens such a link.
import { post } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { linkWith, unpack } from "../lib/packing.js";
import { clearFragment, fromFragment, navigate } from "../lib/router.js";
import { html, useState } from "../lib/ui.js";
import { setUpWith } from "./newGame.js";
import { keepFile } from "./records.js";
import { SharedLink } from "./SharedLink.js";

/** @typedef {import("../lib/packing.js").Kind} Kind */
/** @typedef {{kind: Kind, file: () => BlobPart | Promise<BlobPart>}} Shared */

const onlyHere = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);

/** @param {Shared & {class?: string}} props */
export function ShareButton({ class: name = "button", ...shared }) {
  const [open, setOpen] = useState(false);
  return html`
    <button type="button" class=${name} onClick=${() => setOpen(true)}>
      <${Icon} name="link" />${t(`lobby.send.${shared.kind}`)}
    </button>
    ${open && html`<${ShareDialog} ...${shared} onClose=${() => setOpen(false)} />`}
  `;
}

/** @param {Shared & {onClose: () => void}} props */
export function ShareDialog({ kind, file, onClose }) {
  const { value: url, error } = useFetched(async () => linkWith(kind, await file()), []);
  return html`
    <${Dialog} title=${t(`lobby.send.${kind}`)} onClose=${onClose}>
      <p>${t(`lobby.send.${kind}_help`)} ${onlyHere && t("lobby.send.only_here")}</p>
      <${ErrorMessage} error=${error} />
      ${url && html`<${SharedLink} url=${url} qr=${null} />`}
    <//>
  `;
}

/** Opens the ruleset or the game that the home page's address carries, if it carries one. */
export function ReceivedLink() {
  const kind = /** @type {Kind[]} */ (["ruleset", "game"]).find((each) => fromFragment(each) !== null);
  const text = (kind && fromFragment(kind)) ?? "";
  const { error } = useFetched(
    async (signal) => {
      if (!kind) return;
      const file = await unpack(kind, text);
      if (kind === "game")
        return navigate(`replay?file=${keepFile(await file.arrayBuffer())}&review`, { replace: true });
      const { ruleset } = await post("api/rulesets/check", file);
      if (signal.aborted) return;
      clearFragment();
      setUpWith(ruleset);
    },
    [kind, text],
  );
  if (!kind) return null;
  return html`
    <${Dialog} title=${t(`lobby.received.${kind}`)} onClose=${() => navigate("./", { replace: true })}>
      ${error ? html`<${ErrorMessage} error=${error} />` : html`<p role="status">${t("app.loading")}</p>`}
    <//>
  `;
}
