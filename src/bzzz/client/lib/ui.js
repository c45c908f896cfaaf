// The view library, in one import.
import htm from "../vendor/htm/htm.js";
import { h } from "../vendor/preact/preact.js";

export { Fragment, createContext, h, render } from "../vendor/preact/preact.js";
export {
  useCallback,
  useContext,
  useEffect,
  useErrorBoundary,
  useId,
  useLayoutEffect,
  useMemo,
  useReducer,
  useRef,
  useState,
} from "../vendor/preact/hooks.js";

/** @typedef {import("../vendor/preact/preact.js").ComponentChildren} Children */

export const html = htm.bind(h);

/**
 * Joins the class names that apply: `classes("bee", chosen && "chosen")`.
 * @param {...unknown} names
 */
export const classes = (...names) => names.filter(Boolean).join(" ");

/** @type {Record<string, Promise<unknown>>} */
const stylesheets = {};

/**
 * Adds a stylesheet, once.
 * @param {URL} url
 */
export function stylesheet({ href }) {
  stylesheets[href] ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
  });
  // A failure is for `stylesheetsLoaded` to report.
  stylesheets[href].catch(() => {});
}

/** A page waits for this, so that it never draws unstyled. */
export const stylesheetsLoaded = () => Promise.all(Object.values(stylesheets));
