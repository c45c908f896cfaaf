import { t } from "./i18n.js";
import { Icon } from "./Icon.js";
import { classes, html, useId, useLayoutEffect, useRef } from "./ui.js";

/**
 * Draws a modal dialog, open for as long as it is drawn. The browser keeps the focus inside it.
 * @param {{title: string, onClose: () => void, class?: string, guarded?: boolean,
 *   children?: import("./ui.js").Children}} props a `guarded` one holds work, so a click outside does not close it
 */
export function Dialog({ title, onClose, class: name, guarded, children }) {
  const ref = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const id = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    // Closing it, rather than only removing it, gives the focus back to what opened it.
    return () => dialog?.close();
  }, []);
  /** @param {Event} event */
  const cancel = (event) => {
    // A file picker that is dismissed sends a "cancel" of its own.
    if (event.target !== ref.current) return;
    event.preventDefault();
    onClose();
  };
  return html`
    <dialog
      ref=${ref}
      class=${classes("dialog", name)}
      aria-labelledby=${id}
      onCancel=${cancel}
      onPointerDown=${guarded ? undefined : cancel}
    >
      <div class="dialog-body">
        <h2 id=${id}>${title}</h2>
        ${children}
        <button type="button" class="button quiet round dialog-close" aria-label=${t("app.close")} onClick=${onClose}>
          <${Icon} name="close" />
        </button>
      </div>
    </dialog>
  `;
}

/**
 * Asks once before something that cannot be taken back.
 * @param {{title: string, yes: string, onYes: () => void, onClose: () => void, children?: import("./ui.js").Children}}
 *   props
 */
export function Confirm({ title, yes, onYes, onClose, children }) {
  return html`
    <${Dialog} title=${title} onClose=${onClose}>
      ${children && html`<p>${children}</p>`}
      <div class="row end">
        <button type="button" class="button" onClick=${onClose}>${t("app.cancel")}</button>
        <button type="button" class="button primary" onClick=${onYes}>${yes}</button>
      </div>
    <//>
  `;
}
