// This module gathers the view library in one import.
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
