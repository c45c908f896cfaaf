// This module shows one costly decision on the real table: the move played, the better one, and the reader's own try.
import { explain } from "../lib/api.js";
import { useFetched } from "../lib/async.js";
import { language, say, t } from "../lib/i18n.js";
import { ErrorPage, Loading } from "../lib/Page.js";
import { classes, html, useEffect, useMemo, useState } from "../lib/ui.js";
import { useNoReload } from "../lib/upgrade.js";
import { Table } from "../table/Table.js";
import { useAddress } from "./addresses.js";
import { askAbout, chancesAfter, judge, useFindings } from "./findings.js";
import { PlayOnDialog } from "./PlayOnDialog.js";
import { Exit, ReplayMenu, tableAt } from "./ReplayViewer.js";
import { costText } from "./Review.js";

/** @typedef {import("../lib/types.js").Move} Move */
/** @typedef {import("./findings.js").Decision} Decision */
/** @typedef {import("../lobby/records.js").Replay} Replay */
/** @typedef {{game: Replay, links: import("./addresses.js").Links, trying: boolean}} Props */

/** @param {Props & {at: number}} props */
export function DecisionPage({ at, ...props }) {
  const { chances, decisions, status, error } = useFindings(props.game);
  const decision = decisions?.flat().find(({ move }) => move === at);
  if (decision) return html`<${OnBoard} decision=${decision} chances=${chances} ...${props} />`;
  if (!decisions && !error) return html`<${Loading} text=${t(`review.${status}`)} />`;
  return html`
    <${ErrorPage} title=${t("review.cannot_open")}>
      <p>${error ? explain(error) : t("review.no_decision")}</p>
      <div class="row"><a class="button" href=${props.links.review()}>${t("review.back")}</a></div>
    <//>
  `;
}

/** @param {Props & {decision: Decision, chances: number[][]}} props */
function OnBoard({ game, links, decision, chances, trying }) {
  const { move: at, played_move, better_move } = decision;
  const [options] = decision.guide;
  // Which move lies on the board; none while one is asked for.
  const [tab, setTab] = useState(/** @type {"played" | "better" | "yours" | null} */ (trying ? null : "played"));
  const [answers, setAnswers] = useState(/** @type {Move[]} */ ([]));
  const [playingOn, setPlayingOn] = useState(false);
  const answer = answers.at(-1);
  useNoReload(answer);
  const judged = useFetched(
    async (signal) => answer && { answer, ...(await judge(game, at, answer, signal)) },
    [answer],
  );
  useAddress(links.decision(at, tab === null));

  const table = useMemo(() => {
    const { view, ...rest } = tableAt(game, at);
    const guide = tab ? null : [{ ...options, unasked: null }];
    // A new prompt, so that each try begins with a clear board.
    const asked = { prompt: answers.length, yours: [options.seat], guide, task: t("review.find_better") };
    return { ...rest, view: { ...view, ...asked } };
  }, [game, at, tab, answers, language.value]);
  const actions = {
    /** @param {Move} move */
    move: async (move) => {
      setAnswers([...answers, move]);
      setTab("yours");
    },
    /** @type {NonNullable<import("../lib/types.js").Actions["ask"]>} */
    ask: (question, move) => askAbout(game, at, question, move),
  };
  const review = links.review({ decision: at });

  const judgement = judged.value?.answer === answer ? judged.value : undefined;
  const fault = decision.fault && say(decision.fault);
  const texts = {
    played: html`<strong>${say(decision.played)}</strong> ${fault} ${costText(decision, chances)}`,
    better: html`<strong>${say(decision.better)}</strong> ${say(decision.reason)}`,
    ...(answer && {
      yours: html`<${Verdict} judgement=${judgement} error=${judged.error} decision=${decision} chances=${chances} />`,
    }),
  };
  const panel = html`
    <${Panel} shown=${tab}>
      <div class="comparison-texts" aria-live="polite">
        ${Object.entries(texts).map(([name, text]) => html`<p class=${classes(name !== tab && "unseen")}>${text}</p>`)}
      </div>
      <div class="prompt-buttons comparison-tabs">
        ${Object.keys(texts).map(
          (name) => html`
            <button type="button" class="button answer" data-tab=${name} aria-pressed=${name === tab}
              data-first=${name === tab ? "" : undefined} onClick=${() => setTab(/** @type {typeof tab} */ (name))}>
              ${t(name === "better" && decision.within_noise ? "review.perhaps" : `review.${name}`)}
            </button>
          `,
        )}
      </div>
      <div class="prompt-buttons comparison-ways">
        <button type="button" class="button answer" onClick=${() => setTab(null)}>
          ${t("review.try_again")}
        </button>
        <button type="button" class="button answer primary" onClick=${() => setPlayingOn(true)}>
          ${t("review.play_on")}
        </button>
      </div>
    <//>
  `;
  const move = tab && { played: played_move, better: better_move, yours: answer }[tab];
  return html`
    <${Table}
      ...${table}
      actions=${actions}
      example=${move ? { options, move } : null}
      controls=${tab && panel}
      menu=${html`<${ReplayMenu} game=${game} review=${review} />`}
      exit=${html`<${Exit} to=${review} icon="back" label="review.back" />`}
    />
    ${
      playingOn &&
      html`
        <${PlayOnDialog} game=${game} at=${at} seat=${options.seat} move=${tab === "yours" ? answer : undefined}
          onClose=${() => setPlayingOn(false)} />
      `
    }
  `;
}

/** @param {{shown: string, children?: import("../lib/ui.js").Children}} props */
function Panel({ shown, children }) {
  useEffect(() => {
    // On a low screen, a long reason may cover the place that it speaks of.
    const [place, panel] = [".hinted", ".comparison"].map((part) =>
      document.querySelector(part)?.getBoundingClientRect(),
    );
    if (place && panel && place.bottom > panel.top && place.top < panel.bottom) scrollBy(0, place.bottom - panel.top);
  }, [shown]);
  return html`
    <section class="prompt-bar comparison" data-shown=${shown} aria-label=${t("review.both_moves")}>
      ${children}
    </section>
  `;
}

/**
 * @param {{judgement?: import("./findings.js").Judgement, error: unknown, decision: Decision,
 *   chances: number[][]}} props
 */
function Verdict({ judgement, error, decision, chances }) {
  if (!judgement) return error ? explain(error) : t("review.judging");
  const [best, tried, played] = chancesAfter(decision, chances, [0, judgement.loss, decision.loss]);
  const cost = t(tried < best ? "review.answer_cost" : "review.answer_free", { best, tried, played });
  return html`<span data-verdict=${judgement.verdict}>${say(judgement.text)}</span> <strong>${cost}</strong>`;
}
