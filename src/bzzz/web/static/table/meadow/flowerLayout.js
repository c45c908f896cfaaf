// How to lay out any number of flowers and cards in an area of any shape, as large as they will go.

/** A plot's height over its width. */
const TALL = 1.27;
/** Under this width in pixels a sign cannot be read or a flower tapped, so the meadow scrolls instead. */
const SMALLEST = 46;
const LARGEST = 190;
/** Full rows keep a ruleset's families of flowers together, which is worth some size. */
const FULL_ROWS_BONUS = 1.18;
/** In plots: the least and the most room for the words beside a card, and how far apart flowers may be spread. */
const CAPTION = { least: 1.25, most: 1.8 };
const WIDEST = 1.3;

/**
 * @param {{width: number, height: number}} area
 * @param {number} flowers
 * @param {number} cards the seasonal places and the deck
 * @returns {{size: number, columns: number, cardColumns: number, beside: boolean, pitch: number, caption: number,
 *   fits: boolean}}
 *   `beside`: the cards lie beside the flowers rather than under them. `pitch`: the width of a flower's plot.
 *   `caption`: the width left for each card's condition in words, or 0
 */
export function flowerLayout({ width, height }, flowers, cards) {
  const narrowest = Math.max(1, Math.floor(width / SMALLEST));
  let best = {
    size: Math.min(LARGEST, width / narrowest),
    columns: narrowest,
    cardColumns: Math.min(cards, narrowest),
    beside: false,
  };
  let bestScore = 0;
  for (let columns = 1; columns <= Math.max(flowers, 1); columns++) {
    const rows = Math.ceil(flowers / columns);
    for (const beside of rows ? [true, false] : [false]) {
      const cardColumns = beside ? Math.ceil(cards / rows) : cards;
      const across = beside ? columns + cardColumns + 0.25 : Math.max(columns, cards);
      const size = Math.min(LARGEST, width / across, height / TALL / (beside ? rows : rows + 1));
      const score = size * (flowers % columns ? 1 : FULL_ROWS_BONUS);
      if (size >= SMALLEST && score > bestScore) [best, bestScore] = [{ size, columns, cardColumns, beside }, score];
    }
  }
  const size = Math.floor(best.size);
  const spare = width - size * (best.beside ? best.columns + best.cardColumns + 0.25 : best.cardColumns);
  const each = Math.floor(Math.min(spare / best.cardColumns, size * CAPTION.most));
  const caption = each >= size * CAPTION.least ? each : 0;
  const forFlowers = best.beside ? width - best.cardColumns * (size + caption) - size * 0.25 : width;
  return {
    ...best,
    size,
    caption,
    fits: bestScore > 0,
    pitch: Math.floor(Math.min(size * WIDEST, forFlowers / best.columns)),
  };
}
