// Pieces in the air. Each flies between two elements marked `data-spot`, above the table and outside its layout.

const SVG = "http://www.w3.org/2000/svg";
const MOST_COPIES = 4;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {string} name */
const spot = (name) => document.querySelector(`[data-spot="${CSS.escape(name)}"]`);

/**
 * A loose piece with the size and place of `box`.
 * @type {(art: string, box: DOMRect) => SVGElement}
 */
export function loosePiece(art, box) {
  const svg = document.createElementNS(SVG, "svg");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#art-${art}`);
  svg.setAttribute("class", "loose");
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
 * @param {import("./beats.js").Flight[]} flights
 * @param {number} ms
 */
export function fly(flights, ms) {
  if (stillness.matches || document.hidden || !ms) return;
  const routes = flights.map((flight) => {
    const target = spot(flight.to);
    return {
      ...flight,
      target,
      start: spot(flight.from)?.getBoundingClientRect(),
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
    for (let copy = 0; copy < Math.min(copies, MOST_COPIES); copy++) {
      const piece = loosePiece(art, end);
      const flight = piece.animate(path, {
        duration: ms,
        delay: copy * ms * 0.12,
        easing: "ease-in-out",
        fill: "backwards",
      });
      flight.onfinish = flight.oncancel = () => piece.remove();
    }
    // The piece is already drawn where it lands, and must not be seen there before it arrives.
    target?.parentElement?.querySelector(":scope > .lands")?.animate({ opacity: [0, 0] }, ms);
  }
}
