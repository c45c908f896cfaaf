import { html } from "./ui.js";

// These are strokes on a 24 by 24 grid.
const PATHS = {
  back: "M15 5l-7 7 7 7",
  bell: "M5 17h14l-2-3v-4a5 5 0 0 0-10 0v4zM10 20h4",
  book: "M12 7C10 5 7 5 3 5v13c4 0 7 0 9 2 2-2 5-2 9-2V5c-4 0-7 0-9 2v13",
  bot: "M5 9h14v10H5zM12 9V5M9.5 13v1.5M14.5 13v1.5M2 13v2M22 13v2",
  chart: "M4 4v16h16M8 15l4-5 3 3 5-7",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  check: "M5 13l5 5 9-11",
  clock: "M12 3a9 9 0 1 0 .01 0M12 7v5l3 2",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0M12 9.5a2.5 2.5 0 1 0 .01 0",
  first: "M6 5v14M18 5l-7 7 7 7",
  globe: "M12 3a9 9 0 1 0 .01 0M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18",
  help: "M8 8.5c0-5 8-5 8 0 0 3-4 3-4 6.5M12 19.5v.3",
  hint: "M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8zM10 21h4",
  home: "M3 12l9-8 9 8M6 10v10h12V10",
  last: "M18 5v14M6 5l7 7-7 7",
  link: "M9 15l6-6M10 7l2-2a5 5 0 0 1 7 7l-2 2M14 17l-2 2a5 5 0 0 1-7-7l2-2",
  list: "M9 6h11M9 12h11M9 18h11M4 6h.5M4 12h.5M4 18h.5",
  menu: "M4 7h16M4 12h16M4 17h16",
  minus: "M5 12h14",
  mute: "M3 9h4l5-4v14l-5-4H3zM16 9l6 6M22 9l-6 6",
  next: "M9 5l7 7-7 7",
  pause: "M8 5v14M16 5v14",
  pencil: "M4 20l1-5L16 4l4 4L9 19zM14 6l4 4",
  people: "M9 5a3 3 0 1 0 .01 0M3 20c0-8 12-8 12 0M16 5a3 3 0 0 1 0 6M18 15c2 1 3 2 3 5",
  person: "M12 4a4 4 0 1 0 .01 0M5 21c0-8 14-8 14 0",
  phone: "M7 3h10v18H7zM11 17.5h2",
  play: "M7 4l13 8-13 8z",
  plus: "M5 12h14M12 5v14",
  print: "M7 8V3h10v5M7 17H4V8h16v9h-3M7 13h10v8H7z",
  skip: "M5 5l7 7-7 7M13 5l7 7-7 7",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  sound: "M3 9h4l5-4v14l-5-4H3zM16 9c1.5 2 1.5 4 0 6M19 6c3 4 3 8 0 12",
  undo: "M8 4L3 9l5 5M3 9h11a5.5 5.5 0 0 1 0 11h-4",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  wifi: "M2 9c6-5 14-5 20 0M6 13c4-3 8-3 12 0M12 17.5v.5",
};

/**
 * Draws an icon as a decoration, so whatever holds it must carry the words.
 * @param {{name: keyof typeof PATHS}} props
 */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
