import { t } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Backdrop } from "../art.js";
import { FlowerBed } from "./FlowerBed.js";
import { Branch, Comb, Home } from "./Places.js";

export function Meadow() {
  return html`
    <div class="grass"><${Backdrop} name="meadow" /></div>
    <section class="meadow" aria-label=${t("table.meadow")}>
      <${Home} place="hive" /><${Comb} /><${Home} place="puddle" /><${Branch} /><${FlowerBed} />
    </section>
  `;
}
