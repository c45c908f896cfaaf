import { t } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Backdrop } from "../sprites.js";
import { useTable } from "../context.js";
import { Fists, Hands } from "./Fists.js";
import { Production } from "./Production.js";
import { Piles, ShareOut } from "./ShareOut.js";
import { Work } from "./Work.js";

const SCENES = {
  roll: Production,
  assign: Production,
  propose: ShareOut,
  respond: ShareOut,
  cut: ShareOut,
  choose: Piles,
  work: Work,
  fist: Fists,
  leave: Hands,
  over: Hands,
};

/** The sky is the stage: each phase plays out in it, above a meadow that never leaves the screen. */
export function Sky() {
  const { position, question } = useTable();
  return html`
    <div class="horizon"><${Backdrop} name="sky" /></div>
    <section class="sky" aria-label=${t("table.sky")} data-question=${question}>
      ${position.ending !== "early" && html`<${SCENES[position.step]} />`}
    </section>
  `;
}
