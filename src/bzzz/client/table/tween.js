// A moving piece travels between two elements marked `data-spot`, above the table and outside its layout.

const SVG = "http://www.w3.org/2000/svg";
const MAX_COPIES = 4;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} name */
const spot = (name) => document.querySelector(`[data-spot="${CSS.escape(name)}"]`);

/**
 * Returns a floating piece with the size and place of `box`.
 * @type {(art: string, box: DOMRect) => SVGElement}
 */
export function floatingPiece(art, box) {
  const svg = document.createElementNS(SVG, "svg");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#art-${art}`);
  svg.setAttribute("class", "floating-piece");
  svg.setAttribute("aria-hidden", "true");
  Object.assign(svg.style, {
    left: `${box.left}px`,
    top: `${box.top}px`,
    width: `${box.width}px`,
    height: `${box.height}px`,
  });
  return document.body.appendChild(svg);
}

/**
 * @param {import("./animation.js").Tween[]} tweens
 * @param {number} ms
 */
export function runTweens(tweens, ms) {
  if (reducedMotion.matches || document.hidden || !ms) return;
  const routes = tweens.map((tween) => {
    const target = spot(tween.to);
    return {
      ...tween,
      target,
      start: spot(tween.from)?.getBoundingClientRect(),
      end: target?.getBoundingClientRect(),
    };
  });
  for (const { art, copies = 1, target, start, end } of routes) {
    if (!start?.width || !end?.width) continue;
    const x = start.left + start.width / 2 - end.left - end.width / 2;
    const y = start.top + start.height / 2 - end.top - end.height / 2;
    const scale = start.width / end.width;
    const lift = Math.min(50, Math.hypot(x, y) / 5);
    const swell = Math.max(scale, 1) * (art.startsWith("bee") ? 1.5 : 1.1);
    const path = [
      { transform: `translate(${x}px, ${y}px) scale(${scale})` },
      { transform: `translate(${x / 2}px, ${y / 2 - lift}px) scale(${swell}) rotate(${x > 0 ? -12 : 12}deg)` },
      { transform: "none" },
    ];
    for (let copy = 0; copy < Math.min(copies, MAX_COPIES); copy++) {
      const piece = floatingPiece(art, end);
      const tween = piece.animate(path, {
        duration: ms,
        delay: copy * ms * 0.12,
        easing: "ease-in-out",
        fill: "backwards",
      });
      tween.onfinish = tween.oncancel = () => piece.remove();
    }
    // The piece is already drawn where it lands, and must not be seen there before it arrives.
    target?.parentElement?.querySelector(":scope > .tween-target")?.animate({ opacity: [0, 0] }, ms);
  }
}
