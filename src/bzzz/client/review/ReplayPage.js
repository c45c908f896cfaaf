// This page shows a finished table's game (`?table=ID`) or a file's (`?file=ID`).
import { ApiError, explain } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { FileButton } from "../lib/FileButton.js";
import { t } from "../lib/i18n.js";
import { Loading, Page, ErrorPage } from "../lib/Page.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { navigate } from "../lib/router.js";
import { html, useMemo, useState } from "../lib/ui.js";
import { hasFile, keepFile, keptFile, replay, replayTable } from "../lobby/records.js";
import { linksFor, numberIn } from "./addresses.js";
import { DecisionPage } from "./DecisionPage.js";
import { Review } from "./Review.js";
import { ReplayViewer } from "./ReplayViewer.js";

/** @typedef {import("../lobby/records.js").Replay} Replay */

// This is well past what the server takes, so it refuses a film as too large without the film being read.
const MAX_FILE_BYTES = 16 * 2 ** 20;

/** This is the file just chosen, so that it need not be replayed twice. @type {{id: string, game: Replay} | null} */
let chosen = null;

/** @param {{query: URLSearchParams}} props */
export function ReplayPage({ query }) {
  const table = encodeURIComponent(query.get("table") ?? "");
  const file = query.get("file") ?? "";
  if (!table && !hasFile(file)) return html`<${OpenFile} query=${query} />`;
  const open = async () => (table ? replayTable(table) : chosen?.id === file ? chosen.game : replay(keptFile()));
  const source = table ? `table=${table}` : `file=${file}`;
  return html`<${Opened} key=${source} open=${open} source=${source} query=${query} />`;
}

/** @param {{open: () => Promise<Replay>, source: string, query: URLSearchParams}} props */
function Opened({ open, source, query }) {
  const { value: game, error } = useFetched(open, []);
  // The pages read the address once, and then keep it up to date themselves.
  const key = useMemo(() => ({}), [query]);
  if (error) return html`<${ErrorPage} title=${t("review.cannot_open")}><p>${explain(error)}</p><//>`;
  if (!game) return html`<${Loading} />`;
  if (query.has("review")) return html`<${Review} key=${key} game=${game} source=${source} query=${query} />`;
  const seat = numberIn(query, "seat", game.players.length);
  const shared = { key, game, links: linksFor(source, seat) };
  const decision = numberIn(query, "decision");
  return decision === null
    ? html`<${ReplayViewer} ...${shared} seat=${seat} from=${numberIn(query, "move") ?? 0} />`
    : html`<${DecisionPage} ...${shared} at=${decision} trying=${query.has("try")} />`;
}

/** @param {{query: URLSearchParams}} props it names a file if that could not be kept, or was opened in another tab */
function OpenFile({ query }) {
  const [name, setName] = useState("");
  const { run, busy, error } = useAction();
  /** @param {File} file */
  const open = (file) =>
    run(async () => {
      setName(file.name);
      // A copy, since the file may be moved or changed while its game is on show. A folder cannot be read.
      const bytes = await file
        .slice(0, MAX_FILE_BYTES)
        .arrayBuffer()
        .catch(() => {
          throw new ApiError(422, { code: "unreadable", phrase: { key: "review.unreadable" } });
        });
      chosen = { game: await replay(bytes), id: keepFile(bytes) };
      const again = query.get("file") === chosen.id;
      navigate(again ? `replay?${query}` : `replay?file=${chosen.id}`, { replace: again });
    });
  /** @param {DragEvent} event */
  const drag = (event) => {
    event.preventDefault();
    const file = event.type === "drop" && event.dataTransfer?.files[0];
    if (file) open(file);
  };
  return html`
    <${Page} title=${t("lobby.open_record")} class="narrow">
      <div class="card stack drop" onDragOver=${drag} onDrop=${drag} aria-busy=${busy}>
        <${Piece} name="hive" />
        <p>${t(query.get("file") ? "review.open_again" : "review.open_help")}</p>
        <${FileButton} class="primary large" label=${t("review.choose_file")} onFile=${open} />
        <p class="muted" role="status">${t(busy ? "app.loading" : "review.or_drop")}</p>
      </div>
      <${ErrorMessage} error=${error} file=${name} />
    <//>
  `;
}
