// This module shows the fixed flowers, the seasonal ones and their deck.
import { say, t } from "../../lib/i18n.js";
import { classes, html, useLayoutEffect, useMemo, useRef, useState } from "../../lib/ui.js";
import { AltText } from "../AltText.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { movesFrom } from "../turn.js";
import { flowerLayout } from "./flowerLayout.js";
import { BeeSlot, Place } from "./Place.js";

/** @type {<T>(map: Record<string, T> | null, place: string) => T | undefined} */
const at = (map, place) => (map && Object.hasOwn(map, place) ? map[place] : undefined);

export function Flowers() {
  const { ruleset, board, position } = useTable();
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  const [area, setArea] = useState({ width: 320, height: 260 });
  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (ref.current);
    const measure = () => setArea({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);

  const { rows, cards, cardColumns, size, pitch, caption, fits } = useMemo(
    () => flowerLayout(area, board.families, position.season.length + 1),
    [area, board],
  );
  const fixed = board.beds.map((places) => {
    const [id] = places;
    const drawing = `${places.length > 1 ? "twins" : "flower"}-${ruleset.flowers.findIndex((each) => each.id === id)}`;
    return html`<${Flower} key=${id} places=${places} id=${id} drawing=${drawing} kind="fixed" />`;
  });
  const seasonal = position.season.map((id, index) => {
    const place = `season-${index + 1}`;
    const drawing = `card-${ruleset.cards.findIndex((card) => card.id === id)}`;
    return id === null
      ? html`<${EmptyPlace} key=${place} place=${place} />`
      : html`<${Flower} key="${place}:${id}" places=${[place]} id=${id} drawing=${drawing} kind="seasonal" />`;
  });
  const season = html`
    <div class="seasonal-flowers" style=${{ "--columns": cardColumns, "--pitch": `${size + caption}px` }}>
      ${seasonal}<${Deck} />
    </div>
  `;
  const beds = rows.map(
    (row) => html`
      <div class="bed-row">
        ${row.map((bed) => fixed[bed])}${cards === "inline" && row === rows.at(-1) && season}
      </div>
    `,
  );
  return html`
    <p class="flower-key"><${Art} name="fist-closed" />${t("table.flower.key")}</p>
    <div class="flower-area" ref=${ref}>
      <div
        class=${classes("flower-grid", `cards-${cards}`, caption && "captioned", !fits && "overflowing")}
        style=${{ "--plot": `${size}px` }}
      >
        <div class="fixed-flowers" style=${{ "--pitch": `${pitch}px` }}>${beds}</div>
        ${cards !== "inline" && season}
      </div>
    </div>
  `;
}

/**
 * Twins are one button. This is the one that a tap on it means.
 * @type {(places: string[], turn: import("../turn.js").Turn | null, bees: Record<string, number>) => string}
 */
function meant(places, turn, bees) {
  const hint = turn?.hintMove && "to" in turn.hintMove ? [turn.hintMove.from, turn.hintMove.to] : [];
  return (
    places.find((place) => place === turn?.from) ??
    places.find((place) => hint.includes(place)) ??
    places.find((place) => movesFrom(turn, place).length) ??
    places.find((place) => at(bees, place) === undefined) ??
    places[0]
  );
}

/** @param {{places: string[], id: string, drawing: string, kind: "fixed" | "seasonal"}} props */
function Flower({ places, id, drawing, kind }) {
  const { position, history, names, conditions, turn, outlook: outlooks } = useTable();
  const place = meant(places, turn, position.flowers);
  const outlook = at(outlooks, place);
  const seats = places.map((each) => at(position.flowers, each));
  const taken = seats.some((seat) => seat !== undefined);
  // A card turned over since the fists opened is for the next round.
  const fresh = position.yields && kind === "seasonal" && drawnSinceOpening(history, place, id);
  const pays = fresh ? undefined : at(position.yields, place);
  const prospect = outlook && (outlook[0] > 0 ? "sure" : outlook[1] > 0 ? "maybe" : "never");
  const mood = pays ? "-bloom" : pays === 0 || prospect === "never" ? "-droop" : "";

  const topic = places.length > 1 ? "twins" : kind;
  const title = t(`table.about.${topic}.title`);
  const state = [
    say(conditions[id]),
    ...seats.map((seat) => seat !== undefined && t("table.flower.bee", { name: names[seat] })),
    pays !== undefined && (pays ? t("table.flower.pays", { count: pays }) : t("table.flower.fails")),
    prospect && t(`table.flower.${prospect}`),
  ]
    .filter(Boolean)
    .join(" ");
  const caption = kind === "seasonal" && say(conditions[id].params.condition);
  const about = () => ({ title, text: `${state} ${t(`table.about.${topic}`)}` });
  return html`
    <${Place}
      place=${place}
      class=${classes("flower", kind, mood.slice(1), taken && "taken")}
      label="${title}. ${state}"
      about=${about}
    >
      <span class="card-spot" data-spot="card:${place}" />
      <${Art} name=${drawing + mood} class="tween-target">
        ${places.map(
          (each, perch) => html`<${BeeSlot} on=${drawing} at=${perch} spot="flower:${each}" seat=${seats[perch]} />`,
        )}
      <//>
      ${caption && html`<span class="caption" aria-hidden="true">${caption}</span>`}
      ${fresh && html`<b class="pollen fresh">${t("table.flower.fresh")}</b>`}
      ${prospect && (prospect !== "maybe" || taken) && html`<i class="outlook ${prospect}" />`}
      ${
        pays !== undefined &&
        pays > 0 &&
        taken &&
        html`
          <b class="pollen" aria-hidden="true">${t("table.flower.due", { count: pays })}</b>
        `
      }
    <//>
  `;
}

/** @type {(history: import("../../lib/types.js").Entry[], place: string, id: string) => boolean} */
function drawnSinceOpening(history, place, id) {
  const opening = history.findLast((entry) => entry.events.some((event) => event.event === "fists_opened"));
  return opening?.position ? opening.position.season[Number(place.split("-")[1]) - 1] !== id : false;
}

/** @param {{place: string}} props */
function EmptyPlace({ place }) {
  const about = { title: t("table.about.empty.title"), text: t("table.about.empty") };
  return html`
    <${Place} place=${place} class="flower seasonal" label=${about.title} about=${() => about}>
      <${Art} name="card-place" />
    <//>
  `;
}

function Deck() {
  const { position, tap } = useTable();
  const title = t("table.about.deck.title", { count: position.deck });
  return html`
    <button
      type="button"
      class="place flower seasonal deck"
      onClick=${tap(() => ({ title, text: t("table.about.deck") }))}
    >
      <${AltText} text="${title}. ${t("table.deck.caption")}" />
      <${Art} name=${position.deck ? "deck" : "card-place"} spot="deck">
        <text x="50" y="108" font-size="26" class="slot-count">${position.deck}</text>
      <//>
      <span class="caption" aria-hidden="true">${t("table.deck.caption")}</span>
    </button>
  `;
}
