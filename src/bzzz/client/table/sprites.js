// The drawings are put in the page once, and used by name.
import { fetchFile } from "../boot.js";
import { post } from "../lib/api.js";
import { classes, html, useEffect, useState } from "../lib/ui.js";

/** @typedef {{width: number, height: number, bee: number, anchors: number[][]}} Shape */

/** @type {Map<string, Shape>} */
const shapes = new Map();

/** @param {string} svg */
const parse = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml");

/** This holds the sprite in the page, and the ruleset's drawings that have yet to join it. Most are never shown. */
let sprite = /** @type {{shown: Element, spare: Document} | null} */ (null);

/** @type {(pieces: string, own: string) => void} */
function install(pieces, own) {
  sprite?.shown.remove();
  sprite = { shown: parse(pieces).documentElement, spare: parse(own) };
  document.body.prepend(sprite.shown);
  shapes.clear();
}

/**
 * Loads a ruleset's drawings, and the words for its flowers and its board.
 * @param {import("../lib/types.js").Ruleset} ruleset
 * @returns {import("./context.js").Words | null} null until all can be drawn
 */
export function useArt(ruleset) {
  const [words, setWords] = useState(/** @type {import("./context.js").Words | null} */ (null));
  const [failures, setFailures] = useState(0);
  useEffect(() => {
    let wanted = true;
    const ofRuleset = ["art/sprite", "guide/conditions", "guide/board"].map((path) => post(`api/${path}`, ruleset));
    Promise.all([fetchFile("pieces.svg"), ...ofRuleset]).then(
      ([pieces, own, conditions, board]) => {
        if (!wanted) return;
        install(pieces, own);
        setWords({ conditions, board });
      },
      () => setTimeout(() => wanted && setFailures(failures + 1), 1500),
    );
    return () => {
      wanted = false;
    };
  }, [ruleset, failures]);
  return words;
}

/**
 * Returns a drawing's size, and where bees sit on it.
 * @param {string} name
 * @returns {Shape}
 */
export function shape(name) {
  const known = shapes.get(name);
  if (known) return known;
  const spare = sprite?.spare.getElementById(`art-${name}`);
  if (spare) sprite?.shown.append(spare);
  const symbol = document.getElementById(`art-${name}`);
  if (!symbol) throw new Error(`there is no drawing called ${name}`);
  const [, , width, height] = (symbol.getAttribute("viewBox") ?? "").split(" ").map(Number);
  const anchors = (symbol.dataset.anchors?.split(" ") ?? []).map((pair) => pair.split(",").map(Number));
  const found = { width, height, anchors, bee: Number(symbol.dataset.bee) };
  shapes.set(name, found);
  return found;
}

/**
 * Draws a piece as a decoration. `spot` names it as a place that things fly to and from.
 * @param {{name: string, class?: string, spot?: string, children?: import("../lib/ui.js").Children}} props
 */
export function Art({ name, class: more, spot, children }) {
  const { width, height } = shape(name);
  return html`
    <svg class=${classes("art", more)} viewBox="0 0 ${width} ${height}" aria-hidden="true" data-spot=${spot}>
      <use href="#art-${name}" />${children}
    </svg>
  `;
}

/**
 * Draws a drawing that fills whatever holds it.
 * @param {{name: string}} props
 */
export const Backdrop = ({ name }) => html`<svg class="backdrop" aria-hidden="true"><use href="#art-${name}" /></svg>`;
