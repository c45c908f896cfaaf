import { t } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Backdrop } from "../sprites.js";
import { useTable } from "../context.js";
import { Flowers } from "./Flowers.js";
import { Branch, Comb, Home } from "./Landmarks.js";

export function Meadow() {
  return html`
    <div class="grass"><${Backdrop} name="meadow" /></div>
    <section class="meadow" aria-label=${t("table.meadow")} data-question=${useTable().question}>
      <${Home} place="hive" /><${Comb} /><${Home} place="puddle" /><${Branch} /><${Flowers} />
    </section>
  `;
}
