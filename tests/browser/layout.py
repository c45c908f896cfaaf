"""These checks hold in every browser: no label covers a piece or is under 11 px, and nothing is cut off."""

from tests.browser.pages import assert_accessible

FAULTS = """(insets) => {
  // Counters and tags that are meant to sit on a piece, and what floats above the table for a moment.
  const BADGES = ".heap-count, .pollen, .mat-tag, .gain, .track, .hand-tokens, " +
    ".banner, .tooltip, .help-mode-note, .lesson, .speech, .unread";
  const DECORATIONS = ".sr-only, .sprite, .floating-piece, .home-flowers, svg *";
  // The one row that is made to be swiped. What is in it must still fit its height and its own buttons.
  const SWIPED = ".game .chat-phrases";
  const TOLERANCE = 2;
  const root = [...document.querySelectorAll("dialog[open]")].pop() ?? document.body;
  const name = (element) => `${element.getAttribute("class") ?? element.parentElement.className} ` +
    `"${element.querySelector(":scope > use")?.getAttribute("href") ?? element.textContent.trim().slice(0, 30)}"`;
  const shown = [...root.querySelectorAll("*")].filter((element) =>
    element.getClientRects().length && !element.closest(DECORATIONS) &&
    element.checkVisibility({visibilityProperty: true, opacityProperty: true}));

  // A line's box is taller than its letters, and an ellipsis hides the end of it on purpose.
  const lines = (element) => [...element.childNodes]
    .filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())
    .flatMap((node) => {
      const range = new Range(), style = getComputedStyle(element), size = parseFloat(style.fontSize);
      range.selectNodeContents(node);
      let shortened = element;
      while (shortened && getComputedStyle(shortened).textOverflow !== "ellipsis") shortened = shortened.parentElement;
      const end = shortened?.getBoundingClientRect().right ?? Infinity;
      return [...range.getClientRects()].map(({left, right, top, bottom}) => ({
        left, right: Math.min(right, end),
        top: (top + bottom - size * 0.8) / 2, bottom: (top + bottom + size * 0.8) / 2,
      })).filter(({left, right}) => right > left);
    });
  // A drawing keeps its proportions inside its box, and the corners that tilting adds to the box are empty.
  const drawn = (svg) => {
    const box = svg.getBoundingClientRect(), {width, height} = svg.viewBox.baseVal;
    const tilt = Math.abs(parseFloat(getComputedStyle(svg).rotate) || 0) * Math.PI / 180;
    const scale = Math.min(box.width / width, box.height / height) / (Math.cos(tilt) + Math.sin(tilt));
    const [x, y] = [(box.width - width * scale) / 2, (box.height - height * scale) / 2];
    return {left: box.left + x, right: box.right - x, top: box.top + y, bottom: box.bottom - y};
  };
  const labels = shown.flatMap((element) => lines(element).map((box) => [element, box]));
  const pieces = shown.filter((element) => element.matches("svg.art")).map((svg) => [svg, drawn(svg)]);
  const controls = shown.filter((element) => element.matches("button, a, select, input"))
    .map((control) => [control, control.getBoundingClientRect()]);
  const faults = new Set();

  // What has been scrolled out of its own box covers nothing outside it.
  const scroller = (element) => element.closest(".flower-area:has(.overflowing), .results, .log, .chat-log");
  for (const [label, a] of labels.filter(([label]) => !label.closest(BADGES))) {
    for (const [piece, b] of pieces) {
      const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
      const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
      if (Math.min(across, down) > TOLERANCE && scroller(label) === scroller(piece))
        faults.add(`${name(label)} covers ${name(piece)} by ${Math.round(across)} x ${Math.round(down)}`);
    }
  }

  for (const [label] of labels) {
    const size = parseFloat(getComputedStyle(label).fontSize);
    if (size < 11) faults.add(`${name(label)} is set in ${size} px`);
  }

  const [top, right, bottom, left] = insets;
  const screen = {left, top, right: innerWidth - right, bottom: innerHeight - bottom};
  for (const [element, box] of [...labels, ...pieces, ...controls]) {
    // Whatever can be scrolled to is not cut off, but the table must fit without, and nothing scrolls sideways.
    let scrolls = false, swiped = false, fixed = false;
    const check = (frame, what) => {
      const beyond = Math.max(...(swiped ? [] : [frame.left - box.left, box.right - frame.right]),
        ...(scrolls ? [] : [frame.top - box.top, box.bottom - frame.bottom]));
      if (beyond > TOLERANCE) faults.add(`${name(element)} is ${Math.round(beyond)} px outside ${what}`);
    };
    for (let outer = element; outer !== document.body && !fixed; outer = outer.parentElement) {
      const {overflowY, position} = getComputedStyle(outer);
      if (outer !== element) {
        swiped ||= outer.matches(SWIPED);
        scrolls ||= ["auto", "scroll"].includes(overflowY);
        if (overflowY !== "visible" || outer.matches(".button")) check(outer.getBoundingClientRect(), name(outer));
      }
      fixed = position === "fixed";
    }
    scrolls ||= !fixed && !element.closest(".game");
    check(screen, "the screen");
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.add("the page scrolls sideways");
  return [...faults];
}"""
SETTLED = """async () => {
  await document.fonts.ready;
  // The flowers learn of a new size in the next frame, before it is painted.
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  await Promise.allSettled(document.getAnimations()
    .filter((animation) => animation.effect.getComputedTiming().endTime < 5000).map((animation) => animation.finished));
}"""


def layout_faults(page, insets=(0, 0, 0, 0)):
    """`insets` are the screen's top, right, bottom and left that a notch or a home bar takes."""
    page.evaluate(SETTLED)
    return page.evaluate(FAULTS, list(insets))


def assert_well_laid_out(page):
    faults = layout_faults(page)
    assert not faults, "\n".join(faults)
    assert_accessible(page)


class LayoutCheck:
    """As a `Player`'s `look`, this notes the faults of every moment."""

    def __init__(self, page, insets=(0, 0, 0, 0)):
        self.page, self.insets = page, insets
        self.seen, self.faults = set(), {}

    def __call__(self, moment):
        self.seen.add(moment)
        for fault in layout_faults(self.page, self.insets):
            self.faults.setdefault(fault, moment)

    def assert_clean(self):
        assert not self.faults, "\n".join(f"{moment}: {fault}" for fault, moment in self.faults.items())
