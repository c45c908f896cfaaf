// This form chooses one number of a ruleset, and the values at which bots are to play it.
import { say, t } from "../lib/i18n.js";
import { Select } from "../lib/inputs.js";
import { html, useState } from "../lib/ui.js";
import { split } from "./draft.js";

/** @typedef {{label: string, keys: string[], values: number[]}} Swept */
/** @typedef {{label: string, keys: string[], value: number}} Sweepable its keys are as `--set` takes them */

const MOST_VALUES = 8;

/** @type {(variant: import("./preview.js").Valid) => Sweepable[]} */
function numbersOf({ ruleset, flowers }) {
  const { tokens, bees, comb, branch, season, game } = /** @type {import("./draft.js").Draft} */ (ruleset);
  /** @type {(name: string, keys: string[], value: number, params?: Record<string, string | number>) => Sweepable} */
  const number = (name, keys, value, params) => ({ label: t(`workshop.${name}`, params), keys, value });
  /** @type {import("./draft.js").Draft[]} */
  const combs = [comb, ...(comb.later ?? [])];
  /** @type {(key: string, has?: (comb: import("./draft.js").Draft) => boolean) => string[]} */
  const ofCombs = (key, has = () => true) =>
    combs.flatMap((each, index) => (has(each) ? [index ? `comb.later.${index - 1}.${key}` : `comb.${key}`] : []));
  const all = [
    ...comb.prizes.map((/** @type {number} */ prize, /** @type {number} */ place) =>
      number(
        "sweep.prize",
        ofCombs(`prizes.${place}`, ({ prizes }) => place < prizes.length),
        prize,
        { number: place + 1 },
      ),
    ),
    number("sweep.cells", ofCombs("cells"), comb.cells),
    number("sweep.tokens", ["tokens.*"], tokens.white),
    ...Object.keys(bees).map((players) => number("sweep.bees", [`bees.${players}`], bees[players], { players })),
    ...branch.spaces.map((/** @type {number} */ points, /** @type {number} */ space) =>
      number("sweep.space", [`branch.spaces.${space}`], points, { number: space + 1 }),
    ),
    number("key.in_play", ["season.in_play"], season.in_play),
    number("key.face_up", ["season.face_up"], season.face_up),
    number("key.max_rounds", ["game.max_rounds"], game.max_rounds),
  ];
  for (const list of /** @type {const} */ (["flowers", "cards"]))
    for (const [index, flower] of /** @type {import("./draft.js").Draft[]} */ (ruleset[list]).entries()) {
      const preview = flowers.find(({ id }) => id === flower.id);
      if (!preview || !("points" in flower)) continue;
      const own = number(`sweep.${list}`, [`${list}.${index}.points`], flower.points, { terms: say(preview.terms) });
      // Flowers that are alike change together.
      if (!all.find(({ label }) => label === own.label)?.keys.push(...own.keys)) all.push(own);
    }
  return all;
}

/** @param {Sweepable} number */
function valuesNear({ value }) {
  const step = Math.max(1, Math.round(value / 4));
  return [value - step, value + step, value + 2 * step].filter((each) => each > 0).join(", ");
}

/** @param {{variant: import("./preview.js").Valid, onSweep: (sweep: Swept | null) => void}} props */
export function SweepForm({ variant, onSweep }) {
  const numbers = numbersOf(variant);
  const [{ index, typed, fault }, setForm] = useState({ index: 0, typed: valuesNear(numbers[0]), fault: "" });
  const { label, keys, value } = numbers[index];
  /** @param {string} chosen */
  function choose(chosen) {
    setForm({ index: Number(chosen), typed: valuesNear(numbers[Number(chosen)]), fault: "" });
    onSweep(null);
  }
  /** @param {Event} event */
  function start(event) {
    event.preventDefault();
    const values = [...new Set(split(typed).map(Number))].filter((each) => each !== value);
    const whole = values.length > 0 && split(typed).every((each) => /^\d{1,6}$/.test(each));
    const fault = whole ? (values.length > MOST_VALUES ? "too_many" : "") : "no_values";
    setForm({ index, typed, fault });
    onSweep(fault ? null : { label, keys, values });
  }
  /** @param {{currentTarget: HTMLInputElement}} event */
  const type = (event) => setForm({ index, typed: event.currentTarget.value, fault: "" });
  const options = numbers.map((each, at) => [String(at), each.label]);
  return html`
    <form class="beside" onSubmit=${start}>
      <label class="field">
        ${t("workshop.sweep.number")}
        <${Select} value=${String(index)} options=${options} onChange=${choose} />
      </label>
      <label class="field">
        ${t("workshop.sweep.values", { value })}
        <input value=${typed} onInput=${type} autocomplete="off" aria-invalid=${Boolean(fault)} />
      </label>
      <button class="button primary">${t("workshop.sweep.start")}</button>
    </form>
    ${fault && html`<p class="note bad" role="alert">${t(`workshop.sweep.${fault}`, { most: MOST_VALUES })}</p>`}
  `;
}
