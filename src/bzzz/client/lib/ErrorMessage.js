import { ApiError, explain, placeOf } from "./api.js";
import { say, t } from "./i18n.js";
import { html, useLayoutEffect, useRef } from "./ui.js";

/** @param {{faults: import("./api.js").Fault[]}} props */
export function Faults({ faults }) {
  return html`
    <ul class="faults">
      ${faults.map(
        (fault) => html`<li>${placeOf(fault) && html`<code>${placeOf(fault)}</code>: `}${say(fault.phrase)}</li>`,
      )}
    </ul>
  `;
}

/**
 * Says what went wrong, if anything did. For a file, that is every one of its faults.
 * @param {{error: unknown, file?: string}} props
 */
export function ErrorMessage({ error, file }) {
  const ref = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => void ref.current?.scrollIntoView({ block: "nearest" }), [error]);
  if (!error) return null;
  const faults = error instanceof ApiError ? error.faults : [];
  return html`
    <div class="note bad" role="alert" ref=${ref}>
      <p>${file && html`<b>${file}</b>: `}${faults.length ? t("app.bad_file") : explain(error)}</p>
      ${faults.length > 0 && html`<${Faults} faults=${faults} />`}
    </div>
  `;
}
