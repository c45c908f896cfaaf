// This module has the lab's bots play, and follows their games.
import { ApiError, get, post, request } from "../lib/api.js";
import { pause, useFetched } from "../lib/async.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { language, t } from "../lib/i18n.js";
import { html, useState } from "../lib/ui.js";

/** @typedef {{sentences: string[], rows: string[][], note: string}} Beside */
/**
 * @typedef {{id: string, status: string, games: number, total: number, compared?: number, report: boolean,
 *   about?: string[], answer?: import("./Answer.js").LabAnswer | null, beside?: Record<string, Beside>}} Status
 */
/** @typedef {{progress: Status | null, error: unknown, again: () => void}} BotGames */

const POLL_MS = 500;

/**
 * Starts the games that `body` asks for, and stops them when it changes or the component goes.
 * @param {object | null} body
 * @param {unknown[]} inputs what it depends on
 * @returns {BotGames}
 */
export function useBotGames(body, inputs) {
  const [state, setState] = useState({
    progress: /** @type {Status | null} */ (null),
    error: /** @type {unknown} */ (null),
  });
  const { again } = useFetched(async (signal) => {
    setState({ progress: null, error: null });
    /** @param {Partial<typeof state>} news */
    const show = (news) => signal.aborted || setState((before) => ({ ...before, ...news }));
    if (body) await follow(body, signal, show).catch((error) => show({ error }));
  }, inputs);
  return { ...state, again };
}

/**
 * @param {object} body
 * @param {AbortSignal} signal
 * @param {(news: {progress?: Status, error: unknown}) => void} show
 */
async function follow(body, signal, show) {
  const { id } = await post("api/workshop/comparisons", { ...body, language: language.value });
  const path = `api/workshop/comparisons/${id}`;
  while (!signal.aborted) {
    try {
      const progress = await get(path);
      show({ progress, error: null });
      if (progress.status === "done") return;
    } catch (error) {
      // The games go on while the network is away.
      if (!(error instanceof ApiError && error.unreachable)) throw error;
      show({ error });
    }
    await pause(POLL_MS);
  }
  await request("DELETE", path);
}

/** @param {{games: BotGames}} props */
export function Progress({ games: { progress, error, again } }) {
  if (error)
    return html`
      <${ErrorMessage} error=${error} />
      <div><button class="button" onClick=${again}>${t("workshop.compare.retry")}</button></div>
    `;
  const status = t(`workshop.compare.${progress?.status ?? "compiling"}`, {
    games: progress?.games ?? 0,
    total: progress?.total ?? 0,
  });
  return html`
    <label class="field">${status}<progress max=${progress?.total || 1} value=${progress?.games ?? 0} /></label>
  `;
}
