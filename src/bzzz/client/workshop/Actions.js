// These buttons play a draft, download it, print it, or compare it with another ruleset.
import { build } from "../boot.js";
import { NeedsServer } from "../device/site.js";
import { get, post } from "../lib/api.js";
import { useAction } from "../lib/async.js";
import { Dialog } from "../lib/Dialog.js";
import { download } from "../lib/download.js";
import { language, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { toast } from "../lib/toasts.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";
import { setUpWith } from "../lobby/newGame.js";
import { ShareDialog } from "../lobby/sharing.js";
import { Comparison } from "./Comparison.js";
import { validate } from "./preview.js";

/** @typedef {import("../lib/types.js").Ruleset} Ruleset */

/** @type {(ruleset: Ruleset, ending: string) => string} */
const fileName = ({ name }, ending) =>
  `${name.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "") || "bzzz"}.${ending}`;

export function showFirstFault() {
  const fault = document.querySelector(".workshop .fault");
  fault?.scrollIntoView({ block: "center" });
  /** @type {HTMLElement | null | undefined} */ (fault?.closest(".entry")?.querySelector("input, select"))?.focus({
    preventScroll: true,
  });
}

/** @param {{draft: import("./draft.js").Draft, original: Ruleset, editing?: string}} props */
export function Actions({ draft, original, editing }) {
  const { run, error } = useAction();
  const [dialog, setDialog] = useState(/** @type {{name: string} & import("./preview.js").Valid | null} */ (null));
  // A failure was about the draft as it stood then.
  useEffect(() => void (error && run(async () => {})), [draft]);
  const close = () => setDialog(null);

  /** @type {(name: string, icon: string, act: (valid: import("./preview.js").Valid) => void) => unknown} */
  function button(name, icon, act) {
    // Validated afresh, since the picture may be a keystroke behind.
    const onClick = () =>
      run(async () => {
        const { valid } = await validate(draft);
        if (valid) return act(valid);
        toast(t("workshop.mend_first"));
        showFirstFault();
      });
    return html`
      <button class=${classes("button", name === "play" && "primary")} onClick=${onClick}>
        <${Icon} name=${icon} />${t(`workshop.${name}`)}
      </button>
    `;
  }

  return html`
    <div class="actions">
      ${button("play", "play", ({ ruleset }) => setUpWith(ruleset))}
      ${button("download", "download", ({ ruleset, toml }) => download(fileName(ruleset, "toml"), toml))}
      ${button("send", "link", (valid) => setDialog({ name: "send", ...valid }))}
      ${button("print", "print", (valid) => setDialog({ name: "print", ...valid }))}
      ${button("compare", "chart", async (valid) =>
        (await get("api/server")).local
          ? setDialog({ name: "compare", ...valid })
          : toast(t("workshop.compare.not_here")),
      )}
    </div>
    <${ErrorMessage} error=${error} />
    ${dialog?.name === "print" && html`<${Print} ruleset=${dialog.ruleset} onClose=${close} />`}
    ${
      dialog?.name === "send" &&
      html`<${ShareDialog} kind="ruleset" file=${() => JSON.stringify(dialog.ruleset)} onClose=${close} />`
    }
    ${
      dialog?.name === "compare" &&
      html`
        <${Comparison} original=${original} variant=${dialog} editing=${editing} onClose=${close} />
      `
    }
  `;
}

/** @param {{ruleset: Ruleset, onClose: () => void}} props */
function Print({ ruleset, onClose }) {
  const { run, busy, error } = useAction();
  const make = (/** @type {string} */ paper) =>
    run(async () => {
      const pdf = await post(`api/workshop/kit?paper=${paper}&language=${language.value}`, ruleset, { seconds: 120 });
      download(fileName(ruleset, "pdf"), pdf, "application/pdf");
      onClose();
    });
  if (build.site)
    return html`<${Dialog} title=${t("workshop.print.title")} onClose=${onClose}><${NeedsServer} what="print" /><//>`;
  return html`
    <${Dialog} title=${t("workshop.print.title")} onClose=${onClose}>
      <p role="status">${t(busy ? "workshop.print.making" : "workshop.print.help")}</p>
      <${ErrorMessage} error=${error} />
      <div class="row even">
        ${["a4", "letter"].map(
          (paper) => html`
            <button class="button" aria-disabled=${busy} onClick=${() => make(paper)}>
              ${t(`workshop.print.${paper}`)}
            </button>
          `,
        )}
      </div>
    <//>
  `;
}
