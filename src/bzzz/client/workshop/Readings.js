// This module asks about the rules that we had to guess, as questions about the owner's box.
import { t } from "../lib/i18n.js";
import { Icon } from "../lib/Icon.js";
import { html, useContext, useState } from "../lib/ui.js";
import { EditingContext, Field, Issues, Question, issuesAt } from "./fields.js";
import { useRemoval } from "./removal.js";

/** These are the answers to each key. The first is what a ruleset means when it leaves the key out. */
const ANSWERS = {
  answers: ["once", "until-all-pass"],
  next: ["first-waiting", "after-taker"],
  last: ["repeats", "closes"],
  ties: ["earlier", "shared"],
  unfinished: ["nothing", "pays"],
};

/** @param {{table: string, name: keyof typeof ANSWERS}} props */
export function Reading({ table, name }) {
  const answers = ANSWERS[name].map((value) => ({
    value,
    label: t(`workshop.answer.${value}`),
    example: t(`workshop.example.${value}`),
  }));
  return html`<${Question} path=${[table, name]} label=${t(`workshop.ask.${table}.${name}`)} answers=${answers} />`;
}

/** While the combs are alike, what is typed here changes them all, unless the designer says otherwise. */
export function FirstComb() {
  const editing = useContext(EditingContext);
  const { comb } = editing.draft;
  const [wanted, setWanted] = useState(true);
  /** @param {import("./draft.js").Draft} each */
  const isAlike = (each) => String(each.cells) === String(comb.cells) && each.prizes === comb.prizes;
  const together = wanted && comb.later.every(isAlike);
  /** @param {import("./draft.js").Draft} first */
  const setAll = (first) =>
    editing.set(["comb"], { ...first, later: comb.later.map(() => ({ cells: first.cells, prizes: first.prizes })) });
  /** @type {typeof editing.set} */
  const set = together ? ([, key], value) => setAll({ ...comb, [key]: value }) : editing.set;
  function toggle() {
    setWanted(!together);
    if (!together) setAll(comb);
  }
  return html`
    <fieldset class="question">
      <legend>${t("workshop.later.comb", { number: 1 })}</legend>
      <${EditingContext.Provider} value=${{ ...editing, set }}>
        <div class="entries">
          <${Field} path=${["comb", "cells"]} label=${t("workshop.key.cells")} />
          <${Field} path=${["comb", "prizes"]} label=${t("workshop.key.prizes")} wide />
        </div>
      <//>
      ${
        comb.later.length > 0 &&
        html`
          <label class="check">
            <input type="checkbox" checked=${together} onChange=${toggle} />${t("workshop.later.together")}
          </label>
        `
      }
    </fieldset>
  `;
}

export function LaterCombs() {
  const { draft, set, issues } = useContext(EditingContext);
  const path = ["comb", "later"];
  /** @type {import("./draft.js").Draft[]} */
  const later = draft.comb.later;
  const removal = useRemoval(path);
  const { cells, prizes } = later.at(-1) ?? draft.comb;
  const rows = later.map((_, index) => {
    const number = index + 2;
    return html`
      <fieldset key=${index} class="later-comb">
        <legend>${t("workshop.later.comb", { number })}</legend>
        <div class="entries">
          <${Field} path=${[...path, index, "cells"]} label=${t("workshop.key.cells")} />
          <${Field} path=${[...path, index, "prizes"]} label=${t("workshop.key.prizes")} wide />
        </div>
        <button
          type="button"
          class="button quiet round"
          aria-label=${t("workshop.later.remove", { number })}
          onClick=${() => removal.remove(t("workshop.later.comb", { number }), [index])}
        >
          <${Icon} name="close" />
        </button>
        <${Issues} issues=${issuesAt(issues, [...path, index], true)} />
      </fieldset>
    `;
  });
  return html`
    <fieldset class="question">
      <legend>${t("workshop.ask.comb.later")}</legend>
      <p class="muted">${t("workshop.example.later")}</p>
      ${removal.withUndo(rows, "div")}
      <${Issues} issues=${issuesAt(issues, path, true)} />
      <div>
        <button type="button" class="button" onClick=${() => set(path, [...later, { cells, prizes }])}>
          <${Icon} name="plus" />${t("workshop.later.add")}
        </button>
      </div>
    </fieldset>
  `;
}

export function BranchPrizes() {
  const { branch } = useContext(EditingContext).draft;
  // Without prizes there is no tie to settle. An answer already given stays in view, so that it can be taken back.
  const contested = branch.prizes.trim() || (branch.ties ?? ANSWERS.ties[0]) !== ANSWERS.ties[0];
  return html`
    <fieldset class="question">
      <legend>${t("workshop.ask.branch.prizes")}</legend>
      <p class="muted">${t("workshop.example.prizes")}</p>
      <${Field} path=${["branch", "prizes"]} label=${t("workshop.key.branch_prizes")} wide />
    </fieldset>
    ${contested && html`<${Reading} table="branch" name="ties" />`}
  `;
}
