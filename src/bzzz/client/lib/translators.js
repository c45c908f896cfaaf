// A browser's translator swaps text nodes for nodes of its own. Preact would go on changing and removing the ones that
// were taken out, and leave the old words on show. So those go back in, empty, and when Preact next changes anything
// beside them the translation is dropped, for the translator to make again.
import { options } from "../vendor/preact/preact.js";

/**
 * For each element, this holds the nodes that the translator put in it, and what our emptied ones said.
 * @type {WeakMap<Node, {added: Set<Node>, emptied: Map<Text, string>}>}
 */
const translations = new WeakMap();

/** @param {Node} parent */
function translationOf(parent) {
  const translation = translations.get(parent) ?? { added: new Set(), emptied: new Map() };
  translations.set(parent, translation);
  return translation;
}

/** @param {MutationRecord[]} records of changes that Preact did not make */
function noteTranslations(records) {
  const changes = records.filter(({ type, target }) => type === "childList" && target.nodeName !== "FONT");
  const ours = new Set();
  for (const { target, removedNodes, addedNodes } of changes) {
    const { added } = translationOf(target);
    for (const node of removedNodes) if (!added.delete(node)) ours.add(node);
    for (const node of addedNodes) if (!ours.has(node)) added.add(node);
  }
  for (const { target, removedNodes, previousSibling, nextSibling } of changes.reverse()) {
    const afterPrevious = previousSibling?.parentNode === target ? previousSibling.nextSibling : null;
    /** @type {Node | null} */
    let next = nextSibling?.parentNode === target ? nextSibling : afterPrevious;
    for (const node of [...removedNodes].reverse()) {
      if (node instanceof Text && ours.has(node) && node.parentNode !== target) putBack(node, target, next);
      if (node.parentNode === target) next = node;
    }
  }
  // The reader has asked for the original again.
  for (const { target } of changes) if (!translationOf(target).added.size) dropTranslation(target);
}

/** @type {(node: Text, parent: Node, next: Node | null) => void} */
function putBack(node, parent, next) {
  const { emptied } = translationOf(parent);
  // The translator may be showing this very node inside one of its own.
  if (node.parentNode) node.replaceWith(node.cloneNode());
  if (!emptied.has(node)) emptied.set(node, node.data);
  node.data = "";
  parent.insertBefore(node, next);
}

/** @param {Node} parent */
function dropTranslation(parent) {
  const translation = translations.get(parent);
  // What came without taking any text away is no translation: a password manager's button, say.
  if (!translation?.emptied.size) return;
  translations.delete(parent);
  for (const node of translation.added) node.parentNode?.removeChild(node);
  for (const [node, text] of translation.emptied) node.data = text;
}

/** @param {MutationRecord[]} records of Preact's changes */
function dropOutdated(records) {
  const rewritten = records.flatMap(({ target }) => (target instanceof Text ? [target] : []));
  for (const node of rewritten) if (node.parentNode) translations.get(node.parentNode)?.emptied.set(node, node.data);
  for (const { target } of records) dropTranslation((target instanceof Text && target.parentNode) || target);
}

/** @param {Element} root which Preact has just drawn */
export function tolerateTranslators(root) {
  /** @type {(handle: (records: MutationRecord[]) => void, records?: MutationRecord[]) => void} */
  const settle = (handle, records = observer.takeRecords()) => {
    handle(records);
    observer.takeRecords();
  };
  const observer = new MutationObserver((records) => settle(noteTranslations, records));
  observer.observe(root, { subtree: true, childList: true, characterData: true });
  options.debounceRendering = (render) =>
    queueMicrotask(() => {
      settle(noteTranslations);
      try {
        render();
      } finally {
        settle(dropOutdated);
      }
    });
}
