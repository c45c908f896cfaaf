import { say, t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useContext, useState } from "../lib/ui.js";
import { Picture } from "../rulebook/Picture.js";
import { COLOURS, PLAYER_COUNTS, isTwin, newFlower, withNewRows, inserted } from "./draft.js";
import { Colours, EditingContext, Field, Flag, Issues, issuesAt } from "./fields.js";
import { BranchPrizes, FirstComb, LaterCombs, Reading } from "./Readings.js";
import { useRemoval } from "./removal.js";

/** @typedef {Map<string, import("./preview.js").FlowerPreview>} Previews */

/** This much of a flower's name leaves room for its twin's number. */
const STEM_LENGTH = 36;
/** These are the controls of the types of key that need more than a plain field. */
const CONTROLS = /** @type {Record<string, typeof Colours>} */ ({ colours: Colours, side: Colours, flag: Flag });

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
  /**
   * @type {(name: string, fields: [key: string | number, label: string, wide?: boolean][], questions?: unknown)
   *   => unknown}
   */
  const part = (name, fields, questions) => html`
    <${Section} name=${name}>
      <div class="entries">
        ${fields.map(([key, label, wide]) => html`<${Field} path=${[name, key]} label=${label} wide=${wide} />`)}
      </div>
      ${questions}
    <//>
  `;
  /** @type {(table: string, ...names: string[]) => unknown[]} */
  const readings = (table, ...names) => names.map((name) => html`<${Reading} table=${table} name=${name} />`);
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
    <${Section} name="share_out">${readings("share_out", "answers", "next")}<//>
    <${Section} name="comb"><${FirstComb} /><${LaterCombs} />${readings("comb", "last", "ties", "unfinished")}<//>
    ${part("branch", [["spaces", label("spaces"), true]], html`<${BranchPrizes} />`)}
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
  const removal = useRemoval([list], withNewRows);

  /** @type {(after: number, like?: import("./draft.js").Draft) => void} */
  function add(after, like = { kind: Object.keys(kinds)[0] }) {
    const flower = newFlower(draft, list, t(`workshop.${list}.stem`), like);
    set([list], inserted(flowers, after + 1, flower));
    setOpened(flower.row);
  }

  const rows = flowers.map((flower, index) => {
    if (isTwin(flower)) return null;
    const twin = flowers.findIndex(({ twinOf }) => twinOf === flower.row);
    const own = [index, twin].flatMap((each) => issuesAt(issues, [list, each]));
    const open = opened === flower.row || own.some(({ warning }) => !warning);
    const preview = previews.get(flower.id);
    const title = preview ? terms(preview, twin >= 0) : flower.id || t("workshop.key.id");
    const remove = () => removal.remove(title, twin < 0 ? [index] : [index, twin]);
    return html`
      <li key=${flower.row} class="flower-row" onFocusIn=${() => open && setOpened(flower.row)}>
        <button type="button" aria-expanded=${open} onClick=${() => setOpened(open ? -1 : flower.row)}>
          ${preview && html`<${Picture} drawn=${(twin >= 0 && preview.twins) || preview.picture} />`}
          <span><b>${title}</b></span>
          <${Icon} name="sliders" />
        </button>
        <${Issues} issues=${open ? issuesAt(own, [list, index], true) : own} />
        ${
          open &&
          html`
          <${FlowerFields} path=${[list, index]} flower=${flower} />
          ${list === "flowers" && html`<${SecondBee} index=${index} twin=${twin} />`}
          <div class="row end">
            <button type="button" class="button" onClick=${() => add(index, flower)}>
              <${Icon} name="copy" />${t("workshop.copy")}
            </button>
            <button type="button" class="button" onClick=${remove}>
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
      <ul class="plain">${removal.withUndo(rows, "li")}</ul>
      <div>
        <button type="button" class="button" onClick=${() => add(flowers.length)}>
          <${Icon} name="plus" />${t(`workshop.${list}.add`)}
        </button>
      </div>
    <//>
  `;
}

/** @type {(preview: import("./preview.js").FlowerPreview, twins: boolean) => string} */
const terms = (preview, twins) => (twins ? t("rulebook.twins", { says: preview.terms }) : say(preview.terms));

/**
 * A ruleset makes room for a second bee by listing the flower twice, under two names.
 * @param {{index: number, twin: number}} props where the flower and its twin are in the list; -1 if it has none
 */
function SecondBee({ index, twin }) {
  const { draft, set } = useContext(EditingContext);
  const { flowers } = draft;
  const flower = flowers[index];
  const made = () => newFlower(draft, "flowers", flower.id.slice(0, STEM_LENGTH), flower, flower.row);
  const toggle = () =>
    set(
      ["flowers"],
      twin < 0
        ? inserted(flowers, index + 1, made())
        : flowers.filter((/** @type {unknown} */ each) => each !== flowers[twin]),
    );
  return html`
    <div class="entries">
      <label class="check entry wide">
        <input type="checkbox" checked=${twin >= 0} onChange=${toggle} />${t("workshop.twin")}
      </label>
      ${twin >= 0 && html`<${Field} path=${["flowers", twin, "id"]} label=${t("workshop.twin.id")} wide />`}
    </div>
  `;
}

/** @param {{path: import("./draft.js").Path, flower: import("./draft.js").Draft}} props */
function FlowerFields({ path, flower }) {
  const { kinds } = useContext(EditingContext);
  const field = (/** @type {string} */ key) => ({ key, path: [...path, key], label: t(`workshop.key.${key}`) });
  const colours = COLOURS.map((colour) => [colour, t(`colour.${colour}`)]);
  const named = Object.keys(kinds).map((kind) => [kind, t(`workshop.kind.${kind}`)]);
  const fields = kinds[flower.kind].map(({ key, type, initial }) => {
    const options = type === "colour" ? colours : undefined;
    return html`<${CONTROLS[type] ?? Field} ...${field(key)} initial=${initial} options=${options} />`;
  });
  return html`
    <div class="entries">
      <${Field} ...${field("id")} wide />
      <${Field} ...${field("kind")} wide options=${named} />
      ${fields}
    </div>
  `;
}
