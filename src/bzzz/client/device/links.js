// This module opens links that arrive at this device, in the address bar or pasted.
import { t } from "../lib/i18n.js";
import { clearFragment, fromFragment, navigate } from "../lib/router.js";
import { forget, load, save } from "../lib/storage.js";
import { toast } from "../lib/toasts.js";
import { finishClaiming, finishJoining, takeSeat } from "../lobby/seatRequests.js";
import { openDeviceLink } from "./deviceLink.js";
import { isFinal, needsAgreement, retryOnThisPage } from "./retry.js";

const SHORTEST_DEVICE_SECRET = 32;

/** @param {unknown} error */
const sayRetrying = (error) => toast(t(needsAgreement(error) ? "lobby.notice.awaiting" : "device.retrying"));

/**
 * Goes where a link in some text leads on this server, whatever host it names.
 * @param {string} text
 * @returns {boolean} whether it held a link of ours
 */
export function followLink(text) {
  const home = text.match(/#(device|ruleset|game)=[\w-]*/);
  const table = text.match(/\/(t\/[\w-]{22})(?![\w-])[^\s#]*(#seat=[\w-]+)?/);
  if (home) navigate(`./${home[0]}`, { replace: true });
  else if (table) navigate(table[1] + (table[2] ?? ""));
  return Boolean(home ?? table);
}

/**
 * Opens a link, whose secret is dropped only when it has worked or never can.
 * @param {() => Promise<unknown>} open
 * @param {() => void} drop
 * @param {(error: unknown) => void} onFailure
 */
const spend = (open, drop, onFailure = sayRetrying) =>
  retryOnThisPage(() => open().then(drop), onFailure).catch((error) => {
    if (isFinal(error)) drop();
    throw error;
  });

/**
 * Takes the seat whose secret is in the address, or one that was asked for with no answer.
 * @param {string} id
 * @param {() => void} onWaiting is called each time that the link turns out to need somebody's agreement still
 */
export async function collectSeat(id, onWaiting) {
  /** @param {unknown} error */
  const failed = (error) => (needsAgreement(error) ? onWaiting() : sayRetrying(error));
  const secret = fromFragment("seat");
  if (!secret) return retryOnThisPage(() => finishClaiming(id), failed).then(() => finishJoining(id));
  await spend(
    () => takeSeat(id, "claim", { secret }).then(() => toast(t("lobby.seat_arrived"))),
    () => fromFragment("seat") === secret && clearFragment(),
    failed,
  );
}

/** Opens the device link in the address, and whatever link was left half opened. */
export async function collectGames() {
  const arrived = fromFragment("device");
  if (arrived !== null) {
    clearFragment();
    if (arrived.length < SHORTEST_DEVICE_SECRET) toast(t("device.cut_short"));
    else save("opening", arrived);
  }
  const secret = load("opening", "");
  const open = async () => {
    const { here, clashes } = await openDeviceLink(secret);
    if (here || !clashes) toast(here ? t("device.opened", { count: here }) : t("device.no_games"));
    if (clashes) toast(t("device.clashes", { count: clashes }));
  };
  if (secret) await spend(open, () => load("opening", "") === secret && forget("opening"));
  await retryOnThisPage(finishClaiming, sayRetrying);
}
