import { say, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useContext, useState } from "../lib/ui.js";
import { Picture } from "../rulebook/Picture.js";
import { COLOURS, PLAYER_COUNTS, newFlower } from "./draft.js";
import { Colours, EditingContext, Field, Issues, issuesAt } from "./fields.js";

/** @typedef {Map<string, import("./preview.js").FlowerPreview>} Previews */

/** @param {{name: string, children?: import("../lib/ui.js").Children}} props */
function Section({ name, children }) {
  const { issues } = useContext(EditingContext);
  return html`
    <section class="card stack">
      <h2>${t(`workshop.${name}`)}</h2>
      <p class="muted">${t(`workshop.${name}.help`)}</p>
      <${Issues} issues=${issuesAt(issues, [name], true)} />
      ${children}
    </section>
  `;
}

/** @param {{previews: Previews}} props the latest picture of each flower, by id */
export function Form({ previews }) {
  /** @type {(name: string, fields: [key: string | number, label: string, wide?: boolean][]) => unknown} */
  const part = (name, fields) => html`
    <${Section} name=${name}>
      <div class="entries">
        ${fields.map(([key, label, wide]) => html`<${Field} path=${[name, key]} label=${label} wide=${wide} />`)}
      </div>
    <//>
  `;
  const label = (/** @type {string} */ key) => t(`workshop.key.${key}`);
  return html`
    <div class="card"><${Field} path=${["name"]} label=${label("name")} wide /></div>
    ${part(
      "bees",
      PLAYER_COUNTS.map((players) => [players, t("workshop.players", { players })]),
    )}
    ${part(
      "tokens",
      COLOURS.map((colour) => [colour, t(`colour.${colour}`)]),
    )}
    ${part(
      "dice",
      [0, 1].map((die) => [die, t("workshop.die", { number: die + 1 }), true]),
    )}
    ${part("comb", [
      ["cells", label("cells")],
      ["prizes", label("prizes"), true],
    ])}
    ${part("branch", [["spaces", label("spaces"), true]])}
    <${Flowers} list="flowers" previews=${previews} />
    <${Flowers} list="cards" previews=${previews} />
    ${part("season", [
      ["in_play", label("in_play")],
      ["face_up", label("face_up")],
    ])}
    ${part("game", [["max_rounds", label("max_rounds")]])}
  `;
}

/** @param {{list: string, previews: Previews}} props */
function Flowers({ list, previews }) {
  const { draft, kinds, set, issues } = useContext(EditingContext);
  const [opened, setOpened] = useState(-1);
  /** @type {import("./draft.js").Draft[]} */
  const flowers = draft[list];

  /** @type {(after: number, like?: import("./draft.js").Draft) => void} */
  function add(after, like = { kind: Object.keys(kinds)[0] }) {
    const flower = newFlower(draft, list, t(`workshop.${list}.stem`), like);
    set([list], flowers.toSpliced(after + 1, 0, flower));
    setOpened(flower.row);
  }

  const rows = flowers.map((flower, index) => {
    const own = issuesAt(issues, [list, index]);
    const open = opened === flower.row || own.some(({ warning }) => !warning);
    const preview = previews.get(flower.id);
    return html`
      <li key=${flower.row} class="flower-row" onFocusIn=${() => open && setOpened(flower.row)}>
        <button type="button" aria-expanded=${open} onClick=${() => setOpened(open ? -1 : flower.row)}>
          ${preview && html`<${Picture} drawn=${preview.picture} />`}
          <span><b>${flower.id || t("workshop.key.id")}</b>${preview && say(preview.terms)}</span>
          <${Icon} name="sliders" />
        </button>
        <${Issues} issues=${open ? issuesAt(own, [list, index], true) : own} />
        ${
          open &&
          html`
          <${FlowerFields} path=${[list, index]} flower=${flower} />
          <div class="row end">
            <button type="button" class="button" onClick=${() => add(index, flower)}>
              <${Icon} name="copy" />${t("workshop.copy")}
            </button>
            <button type="button" class="button" onClick=${() => set([list], flowers.toSpliced(index, 1))}>
              <${Icon} name="close" />${t("workshop.remove")}
            </button>
          </div>
        `
        }
      </li>
    `;
  });
  return html`
    <${Section} name=${list}>
      <ul class="plain">${rows}</ul>
      <div>
        <button type="button" class="button" onClick=${() => add(flowers.length)}>
          <${Icon} name="plus" />${t(`workshop.${list}.add`)}
        </button>
      </div>
    <//>
  `;
}

/** @param {{path: import("./draft.js").Path, flower: import("./draft.js").Draft}} props */
function FlowerFields({ path, flower }) {
  const { kinds } = useContext(EditingContext);
  const field = (/** @type {string} */ key) => ({ key, path: [...path, key], label: t(`workshop.key.${key}`) });
  const colours = COLOURS.map((colour) => [colour, t(`colour.${colour}`)]);
  const fields = kinds[flower.kind].map(({ key, type, initial }) =>
    type === "colours"
      ? html`<${Colours} ...${field(key)} initial=${initial} />`
      : html`<${Field} ...${field(key)} initial=${initial} options=${type === "colour" ? colours : undefined} />`,
  );
  return html`
    <div class="entries">
      <${Field} ...${field("id")} wide />
      <${Field} ...${field("kind")} wide options=${Object.keys(kinds).map((kind) => [kind, t(`workshop.kind.${kind}`)])} />
      ${fields}
    </div>
  `;
}
