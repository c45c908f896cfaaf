// This module lays out any number of flowers and cards in an area of any shape, as large as they will go.

/** This is a plot's height over its width. */
const TALL = 1.27;
/** A sign can be read and a flower tapped at this width in pixels. Short of that, the meadow scrolls. */
const SMALLEST = { drawing: 40, target: 46 };
const LARGEST = 190;
/** It is worth this much size to keep each family of flowers in one row, and to have the cards' conditions in words. */
const BONUS = { families: 1.3, captions: 1.6 };
/** In plots, these are the least and most room for the words beside a card, and the widest spread of flowers. */
const CAPTION = { least: 1.25, most: 1.8 };
const WIDEST = 1.3;
/** Words stop shrinking before their plot does, so a small one's may have this many pixels of room. */
const SMALL_CAPTION = 130;
/** This many plots lie between the flowers and the cards beside them. */
const GAP = 0.25;

/** @typedef {{width: number, height: number}} Area */

/**
 * @typedef {object} Layout
 * @property {number[][]} rows of fixed flowers, by their numbers
 * @property {"beside" | "under" | "inline"} cards where they lie: `inline` is at the end of the last row
 * @property {number} cardColumns
 * @property {number} size the width of a drawing's plot
 * @property {number} pitch the width given to each fixed flower
 * @property {number} caption the width left for each card's condition in words, or 0
 * @property {boolean} fits
 */

/**
 * @param {Area} area
 * @param {number[][]} families the fixed flowers' numbers, with those of the same colours together
 * @param {number} cards the seasonal places and the deck
 * @returns {Layout}
 */
export function flowerLayout(area, families, cards) {
  const flowers = families.flat();
  const narrowest = Math.max(1, Math.floor(area.width / SMALLEST.target));
  const size = Math.floor(Math.min(LARGEST, area.width / narrowest));
  const cardColumns = Math.min(cards, narrowest);
  const rows = packed([flowers], narrowest);
  /** @type {Layout} */
  let best = { rows, cards: "under", cardColumns, size, pitch: size, caption: 0, fits: false };
  let bestScore = 0;
  for (let columns = 1; columns <= Math.max(flowers.length, 1); columns++) {
    for (const rows of [packed(families, columns), packed([flowers], columns)]) {
      const whole = families.every((family) => rows.some((row) => family.every((flower) => row.includes(flower))));
      for (const where of /** @type {Layout["cards"][]} */ (rows.length ? ["beside", "under", "inline"] : ["under"])) {
        for (const words of [CAPTION.least, 0]) {
          const layout = sized(area, rows, cards, where, words);
          const score = layout.size * (whole ? BONUS.families : 1) * (layout.caption ? BONUS.captions : 1);
          if (layout.fits && score > bestScore) [best, bestScore] = [layout, score];
        }
      }
    }
  }
  return best;
}

/**
 * Puts each family in the first row that has room for it, cutting up those that are longer than a row.
 * @type {(families: number[][], columns: number) => number[][]}
 */
function packed(families, columns) {
  /** @type {number[][]} */
  const rows = [];
  for (const family of families) {
    for (let start = 0; start < family.length; start += columns) {
      const part = family.slice(start, start + columns);
      const row = rows.find((row) => row.length + part.length <= columns);
      if (row) row.push(...part);
      else rows.push(part);
    }
  }
  return rows;
}

/**
 * `words` is how many plots to set aside for each card's caption.
 * @type {(area: Area, rows: number[][], count: number, cards: Layout["cards"], words: number) => Layout}
 */
function sized({ width, height }, rows, count, cards, words) {
  const columns = Math.max(1, ...rows.map((row) => row.length));
  const cardColumns = cards === "beside" ? Math.ceil(count / rows.length) : count;
  // The plots that share the cards' width.
  const neighbours = { beside: columns + GAP, under: 0, inline: rows.at(-1)?.length ?? 0 }[cards];
  const across = Math.max(columns, neighbours + cardColumns * (1 + words));
  const size = Math.floor(Math.min(LARGEST, width / across, height / TALL / (rows.length + Number(cards === "under"))));
  const target = Math.max(size, SMALLEST.target);
  const most = Math.max(size * CAPTION.most, SMALL_CAPTION);
  const spare = Math.floor(Math.min((width - neighbours * target) / cardColumns - size, most));
  const caption = spare >= Math.floor(size * CAPTION.least) ? spare : 0;
  const left = neighbours ? (width - cardColumns * (size + caption)) / neighbours : width;
  const pitch = Math.floor(Math.min(size * WIDEST, width / columns, left));
  const fits = size >= SMALLEST.drawing && Math.min(pitch, size + caption) >= SMALLEST.target;
  return { rows, cards, cardColumns, size, pitch, caption, fits };
}
