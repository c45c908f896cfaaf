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
 * Adds a stylesheet, once. A module awaits it at its top, so that it never draws unstyled.
 * @param {URL} url
 * @returns {Promise<unknown>}
 */
export function stylesheet(url) {
  const { href } = url;
  return (stylesheets[href] ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }));
  }));
}
