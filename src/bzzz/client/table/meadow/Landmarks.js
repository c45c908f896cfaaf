// This module shows the hive, the comb, the puddle and the branch.
import { list, say, sayAll, t } from "../../lib/i18n.js";
import { html } from "../../lib/ui.js";
import { Art, shape } from "../sprites.js";
import { useTable } from "../context.js";
import { BeeSlot, Place } from "./Place.js";

/** @typedef {import("../context.js").LandmarkWords} LandmarkWords */

/**
 * @param {{place: string, drawing?: string, state: string, children?: import("../../lib/ui.js").Children,
 *   words: Pick<LandmarkWords, "title" | "about"> & Partial<LandmarkWords>}} props
 */
function Landmark({ place, drawing = place, state, words, children }) {
  const title = say(words.title);
  const lines = words.next?.length ? words.next.map(say) : undefined;
  return html`
    <${Place}
      place=${place}
      class="landmark ${place}"
      label="${title}. ${state}"
      about=${() => ({ title, text: `${sayAll(words.about)} ${state}`, lines })}
    >
      <${Art} key=${drawing} name=${drawing} class=${drawing === place ? "" : "later"}>${children}<//>
      <span class="landmark-name" aria-hidden="true">${title}</span>
      ${words.use && html`<span class="landmark-use">${say(words.use)}</span>`}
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
  const words = {
    title: { key: `table.about.${place}.title` },
    use: place === "puddle" ? { key: "table.use.puddle" } : undefined,
    about: [{ key: `table.about.${place}` }],
  };
  return html`
    <${Landmark} place=${place} state=${whose(counts, names)} words=${words}>
      ${counts.map(
        (bees, seat) => html`
          <${BeeSlot} on=${place} at=${seat} spot="${place}:${seat}" seat=${seat} bees=${bees} />
        `,
      )}
    <//>
  `;
}

export function Comb() {
  const { board, position, names } = useTable();
  const stage = Math.min(position.combs_finished, board.combs.length - 1);
  const [words, drawing] = [board.combs[stage], stage ? `comb-${stage}` : "comb"];
  const cells = shape(drawing).anchors;
  const filled = t("table.comb.filled", { filled: position.comb.length, cells: cells.length });
  const state = cells.length ? `${filled} ${inTurn(position.comb, names)}` : "";
  return html`
    <${Landmark} place="comb" drawing=${drawing} state=${state} words=${words}>
      ${cells.map(
        (_, cell) => html`
          <${BeeSlot} on=${drawing} at=${cell} spot="comb:${cell}" seat=${position.comb[cell]} />
        `,
      )}
    <//>
  `;
}

export function Branch() {
  const { ruleset, board, position, names } = useTable();
  const { spaces } = ruleset.branch;
  const free = spaces.slice(position.branch.length);
  const [key, count] = spaces.some(Boolean) ? ["next", free[0]] : ["free", free.length];
  const room = free.length ? t(`table.branch.${key}`, { count }) : t("table.branch.full");
  const state = `${room} ${inTurn(position.branch, names)}`;
  return html`
    <${Landmark} place="branch" state=${state} words=${board.branch}>
      ${spaces.map(
        (_, space) => html`
          <${BeeSlot} on="branch" at=${space} spot="branch:${space}" seat=${position.branch[space]} />
        `,
      )}
    <//>
  `;
}
