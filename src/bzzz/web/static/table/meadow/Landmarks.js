// The hive, the comb, the puddle and the branch.
import { list, t } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { BeeSlot, Place } from "./Place.js";

/** @param {{place: string, state: string, text: string, children?: import("../../lib/ui.js").Children}} props */
function Landmark({ place, state, text, children }) {
  const title = t(`table.about.${place}.title`);
  return html`
    <${Place}
      place=${place}
      class="landmark ${place}"
      label="${title}. ${state}"
      about=${() => ({ title, text: `${text} ${state}` })}
    >
      <${Art} name=${place}>${children}<//>
      <span class="landmark-name">${title}</span>
      ${place !== "hive" && html`<span class="landmark-use">${t(`table.use.${place}`)}</span>`}
    <//>
  `;
}

/** @type {(counts: number[], names: string[]) => string} */
function whose(counts, names) {
  const owners = counts.flatMap((count, seat) => (count ? [t("table.bees.of", { count, name: names[seat] })] : []));
  return owners.length ? t("table.bees.here", { bees: list(owners) }) : t("table.bees.none");
}

/** @type {(owners: number[], names: string[]) => string} */
const inTurn = (owners, names) =>
  owners.length ? t("table.bees.in_order", { names: owners.map((seat) => names[seat]) }) : t("table.bees.none");

/** @param {{place: "hive" | "puddle"}} props */
export function Home({ place }) {
  const { position, names } = useTable();
  const counts = position.players.map((player) => player[place]);
  return html`
    <${Landmark} place=${place} state=${whose(counts, names)} text=${t(`table.about.${place}`)}>
      ${counts.map(
        (bees, seat) => html`
          <${BeeSlot} on=${place} at=${seat} spot="${place}:${seat}" seat=${seat} bees=${bees} />
        `,
      )}
    <//>
  `;
}

export function Comb() {
  const { ruleset, position, names } = useTable();
  const { cells, prizes } = ruleset.comb;
  const text = prizes.length
    ? t("table.about.comb", { count: cells, prizes })
    : t("table.about.comb.bare", { count: cells });
  const state = `${t("table.comb.filled", { filled: position.comb.length, cells })} ${inTurn(position.comb, names)}`;
  return html`
    <${Landmark} place="comb" state=${state} text=${text}>
      ${Array.from(
        { length: cells },
        (_, cell) => html`
          <${BeeSlot} on="comb" at=${cell} spot="comb:${cell}" seat=${position.comb[cell]} />
        `,
      )}
    <//>
  `;
}

export function Branch() {
  const { ruleset, position, names } = useTable();
  const { spaces } = ruleset.branch;
  const next = spaces.at(position.branch.length);
  const room = next === undefined ? t("table.branch.full") : t("table.branch.next", { count: next });
  const state = `${room} ${inTurn(position.branch, names)}`;
  return html`
    <${Landmark} place="branch" state=${state} text=${t("table.about.branch")}>
      ${spaces.map(
        (_, space) => html`
          <${BeeSlot} on="branch" at=${space} spot="branch:${space}" seat=${position.branch[space]} />
        `,
      )}
    <//>
  `;
}
