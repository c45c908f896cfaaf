// A game that has been played: a finished table's (`?table=ID`) or a file's, on the board or in review (`?review`).
import { ApiError, explain } from "../lib/api.js";
import { useAction, useFetched } from "../lib/async.js";
import { FileButton } from "../lib/FileButton.js";
import { t } from "../lib/i18n.js";
import { Loading, Page, ErrorPage } from "../lib/Page.js";
import { Piece } from "../lib/Piece.js";
import { ErrorMessage } from "../lib/ErrorMessage.js";
import { navigate } from "../lib/router.js";
import { Store, useStore } from "../lib/store.js";
import { html, stylesheet, useState } from "../lib/ui.js";
import { recordOf, replay } from "./records.js";
import { Review } from "./Review.js";
import { ReplayViewer } from "./ReplayViewer.js";

for (const name of ["../lobby/lobby.css", "review.css"]) stylesheet(new URL(name, import.meta.url));

/** @typedef {import("./records.js").Replay} Replay */
/** @typedef {{review: string, board: (move?: number) => string}} Links */

// Well past what the server takes, so that it refuses a film as too large without the film being read.
const MAX_FILE_BYTES = 16 * 2 ** 20;

/** The file last opened. It lasts until the page is loaded again. */
const opened = new Store(/** @type {Replay | null} */ (null));

/** @param {{query: URLSearchParams}} props */
export function ReplayPage({ query }) {
  const table = query.get("table");
  const file = useStore(opened);
  if (table) return html`<${TableReplay} key=${table} table=${table} query=${query} />`;
  return file && query.has("file")
    ? html`<${Played} game=${file} source="file" query=${query} />`
    : html`<${OpenFile} />`;
}

/** @param {{table: string, query: URLSearchParams}} props */
function TableReplay({ table, query }) {
  const id = encodeURIComponent(table);
  const { value, error } = useFetched(async () => replay(await recordOf(id)), [id]);
  if (error) return html`<${ErrorPage} title=${t("review.cannot_open")}><p>${explain(error)}</p><//>`;
  return value
    ? html`<${Played} game=${value} source="table=${id}" table=${id} query=${query} />`
    : html`<${Loading} />`;
}

/** @param {{game: Replay, source: string, table?: string, query: URLSearchParams}} props */
function Played({ game, source, table, query }) {
  /** @type {Links} */
  const links = { review: `replay?${source}&review`, board: (move = 0) => `replay?${source}&move=${move}` };
  if (query.has("review")) return html`<${Review} game=${game} links=${links} table=${table} />`;
  return html`<${ReplayViewer} game=${game} links=${links} from=${Number(query.get("move")) || 0} />`;
}

function OpenFile() {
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
      opened.set(await replay(bytes));
      navigate("replay?file");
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
        <p>${t("review.open_help")}</p>
        <${FileButton} class="primary large" label=${t("review.choose_file")} onFile=${open} />
        <p class="muted" role="status">${t(busy ? "app.loading" : "review.or_drop")}</p>
      </div>
      <${ErrorMessage} error=${error} file=${name} />
    <//>
  `;
}
