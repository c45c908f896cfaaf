// The fixed flowers, the seasonal ones and their deck.
import { say, t } from "../../lib/i18n.js";
import { classes, html, useLayoutEffect, useRef, useState } from "../../lib/ui.js";
import { Art } from "../sprites.js";
import { useTable } from "../context.js";
import { flowerLayout } from "./flowerLayout.js";
import { BeeSlot, Place } from "./Place.js";

/** @type {<T>(map: Record<string, T> | null, place: string) => T | undefined} */
const at = (map, place) => (map && Object.hasOwn(map, place) ? map[place] : undefined);

export function Flowers() {
  const { ruleset, position, outlook } = useTable();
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

  const { size, pitch, caption, columns, cardColumns, beside, fits } = flowerLayout(
    area,
    ruleset.flowers.length,
    position.season.length + 1,
  );
  const fixed = ruleset.flowers.map(
    ({ id }, index) => html`
      <${Flower} key=${id} place=${id} id=${id} drawing="flower-${index}" kind="fixed" outlook=${at(outlook, id)} />
    `,
  );
  const seasonal = position.season.map((id, index) => {
    const place = `season-${index + 1}`;
    const drawing = `card-${ruleset.cards.findIndex((card) => card.id === id)}`;
    return id === null
      ? html`<${EmptyPlace} key=${place} place=${place} />`
      : html`
        <${Flower}
          key="${place}:${id}"
          place=${place}
          id=${id}
          drawing=${drawing}
          kind="seasonal"
          outlook=${at(outlook, place)}
        />
      `;
  });
  return html`
    <p class="flower-key"><${Art} name="fist-closed" />${t("table.flower.key")}</p>
    <div class="flower-area" ref=${ref}>
      <div
        class=${classes("flower-grid", beside && "one-row", caption && "captioned", !fits && "overflowing")}
        style=${{ "--plot": `${size}px` }}
      >
        <div class="fixed-flowers" style=${{ "--columns": columns, "--pitch": `${pitch}px` }}>${fixed}</div>
        <div class="seasonal-flowers" style=${{ "--columns": cardColumns, "--pitch": `${size + caption}px` }}>
          ${seasonal}<${Deck} />
        </div>
      </div>
    </div>
  `;
}

/** @param {{place: string, id: string, drawing: string, kind: "fixed" | "seasonal", outlook?: number[]}} props */
function Flower({ place, id, drawing, kind, outlook }) {
  const { position, history, names, conditions } = useTable();
  const seat = at(position.flowers, place);
  // A card turned over since the fists opened is for the next round.
  const fresh = position.yields && kind === "seasonal" && drawnSinceOpening(history, place, id);
  const pays = fresh ? undefined : at(position.yields, place);
  const prospect = outlook && (outlook[0] > 0 ? "sure" : outlook[1] > 0 ? "maybe" : "never");
  const mood = pays ? "-bloom" : pays === 0 || prospect === "never" ? "-droop" : "";

  const title = t(`table.about.${kind}.title`);
  const state = [
    say(conditions[id]),
    seat !== undefined && t("table.flower.bee", { name: names[seat] }),
    pays !== undefined && (pays ? t("table.flower.pays", { count: pays }) : t("table.flower.fails")),
    prospect && t(`table.flower.${prospect}`),
  ]
    .filter(Boolean)
    .join(" ");
  const about = () => ({ title, text: `${state} ${t(`table.about.${kind}`)}` });
  return html`
    <${Place}
      place=${place}
      class=${classes("flower", kind, mood.slice(1), seat !== undefined && "taken")}
      label="${title}. ${state}"
      about=${about}
    >
      <span class="card-spot" data-spot="card:${place}" />
      <${Art} name=${drawing + mood} class="tween-target">
        <${BeeSlot} on=${drawing} at=${0} spot="flower:${place}" seat=${seat} />
      <//>
      ${kind === "seasonal" && html`<span class="caption">${say(conditions[id].params.condition)}</span>`}
      ${fresh && html`<b class="pollen fresh">${t("table.flower.fresh")}</b>`}
      ${prospect && (prospect !== "maybe" || seat !== undefined) && html`<i class="outlook ${prospect}" />`}
      ${
        pays !== undefined &&
        pays > 0 &&
        seat !== undefined &&
        html`
          <b class="pollen">${t("table.flower.due", { count: pays })}</b>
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
      aria-label="${title}. ${t("table.deck.caption")}"
      onClick=${tap(() => ({ title, text: t("table.about.deck") }))}
    >
      <${Art} name=${position.deck ? "deck" : "card-place"} spot="deck">
        <text x="50" y="108" font-size="26" class="slot-count">${position.deck}</text>
      <//>
      <span class="caption">${t("table.deck.caption")}</span>
    </button>
  `;
}
