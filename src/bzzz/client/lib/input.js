// Input meant for one thing never does another. A press counts only if it began once its control had been on the screen
// for a reaction time, in that place and with that meaning. A double tap, a held key and a run of typing are each one
// press. This holds for every control, which need do nothing for it. Two attributes tell it more:
// - `data-question`, on or around a control, changes whenever the control comes to mean something else.
// - `data-once`, around controls, says that a double tap must not press one of them twice.

const CONTROLS = "button, a[href], label, select, summary";
const WATCHED = ["class", "hidden", "href", "open", "data-question", "data-paused"];
/** Two taps this near are in one place, and a control that shifts by less is still under the finger. */
const NEAR_PX = 24;
/** For so long after a letter, a space or Enter is a part of the text. */
const TYPING_MS = 1500;

/** `keyboard` says whether the player last used a key or a pointer. It is null until they have used either. */
export const modality = { keyboard: /** @type {boolean | null} */ (null) };

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {meaning: string, forKeys: number, forPointers: number}} Seen with when it became ready */

/** @type {WeakMap<Element, Seen>} */
const seen = new WeakMap();
let press = { key: "", x: 0, y: 0, began: -Infinity, latest: -Infinity, pressed: /** @type {Element | null} */ (null) };
let typedAt = -Infinity;
let reactionMs = 0;

/** @type {(a: Point, b: Point) => boolean} */
const near = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) < NEAR_PX;

export const isTyping = (at = performance.now()) => at - typedAt < TYPING_MS;

/**
 * Returns a control's middle in the layout, which neither scrolling nor an animation changes.
 * @param {HTMLElement} control
 */
function middleOf(control) {
  const middle = { x: control.offsetWidth / 2, y: control.offsetHeight / 2 };
  for (let box = /** @type {Element | null} */ (control); box instanceof HTMLElement; box = box.offsetParent) {
    middle.x += box.offsetLeft;
    middle.y += box.offsetTop;
  }
  return middle;
}

/** @type {(control: HTMLElement, dialog: Element | undefined) => string} empty for one that cannot be pressed */
function meaningOf(control, dialog) {
  if (dialog?.contains(control) === false || !control.offsetWidth) return "";
  if (getComputedStyle(control).visibility !== "visible") return "";
  const label = [...control.childNodes].map((node) => (node instanceof Text ? node.data : ""));
  const question = control.closest("[data-question]")?.getAttribute("data-question");
  return [label.join(""), control.getAttribute("href"), question].join();
}

/** Finds the controls that have appeared, moved or changed their meaning. */
function survey() {
  reactionMs = parseFloat(getComputedStyle(document.documentElement).getPropertyValue("--reaction"));
  const dialog = [...document.querySelectorAll("dialog[open]")].at(-1);
  const changed = [];
  for (const control of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(CONTROLS))) {
    const [before, meaning, middle] = [seen.get(control), meaningOf(control, dialog), middleOf(control)];
    const same = before?.meaning === meaning;
    if (same && (!meaning || near(before, middle) || control.matches(":active"))) continue;
    seen.set(control, { ...middle, meaning, forKeys: same ? before.forKeys : Infinity, forPointers: Infinity });
    if (meaning) changed.push(control);
  }
  if (changed.length) holdBack(changed);
}

/**
 * Makes these controls ready a reaction time after they are painted. Until then a pointer passes through them.
 * @param {Element[]} controls
 */
function holdBack(controls) {
  const states = controls.map((control) => seen.get(control));
  /** @param {number} now */
  function release(now) {
    controls.forEach((control, index) => {
      const state = states[index];
      if (!state || state !== seen.get(control)) return;
      Object.assign(state, { forKeys: Math.min(state.forKeys, now), forPointers: now });
      control.removeAttribute("data-fresh");
    });
  }
  if (!reactionMs) return release(0);
  for (const control of controls) control.setAttribute("data-fresh", "");
  requestAnimationFrame(() => setTimeout(() => release(performance.now()), reactionMs));
}

/** @param {PointerEvent | KeyboardEvent} event */
function begin(event) {
  const { timeStamp: at } = event;
  const keyboard = event instanceof KeyboardEvent;
  const how = keyboard ? { key: event.key, x: 0, y: 0 } : { key: "", x: event.x, y: event.y };
  const again = (keyboard && event.repeat) || at - press.latest < reactionMs;
  const goesOn = again && how.key === press.key && !how.key.startsWith("Arrow") && near(how, press);
  press = goesOn ? { ...press, latest: at } : { ...how, began: at, latest: at, pressed: null };
  modality.keyboard = keyboard;

  const inField = event.target instanceof Element && event.target.matches("input, textarea");
  if (!keyboard || /^(Tab|Escape|Arrow)/.test(how.key) || (how.key === "Enter" && inField)) typedAt = -Infinity;
  // A phone's keyboard does not say which key it was.
  else if (inField || /^\S$/u.test(how.key)) typedAt = at;
}

/** @param {Event} event */
function end(event) {
  press.latest = event.timeStamp;
}

/** Says that the press has done its work, as a long one has, so that letting go is no click. */
export function finishPress() {
  press.pressed = document.body;
}

/** @param {MouseEvent} click */
function judge(click) {
  const control = click.isTrusted && click.target instanceof Element && click.target.closest(CONTROLS);
  const state = control && seen.get(control);
  if (!control || !state) return;
  // A screen reader's click comes with no press before it.
  const { began, pressed } =
    click.timeStamp - press.latest <= reactionMs ? press : { began: click.timeStamp, pressed: null };
  const ready = click.detail ? state.forPointers : state.forKeys;
  const typed = !click.detail && control === document.activeElement && isTyping(click.timeStamp);
  const twice = pressed && (pressed !== control || control.closest("[data-once]"));
  if (began < ready || typed || twice) {
    click.preventDefault();
    click.stopImmediatePropagation();
  } else press.pressed = control;
}

export function guardInput() {
  addEventListener("pointerdown", begin, true);
  addEventListener("keydown", begin, true);
  addEventListener("pointerup", end, true);
  addEventListener("keyup", end, true);
  addEventListener("click", judge, true);
  const changes = { subtree: true, childList: true, characterData: true, attributeFilter: WATCHED };
  new MutationObserver(survey).observe(document.body, changes);
  new ResizeObserver(survey).observe(document.body);
}
