// Texts come from the server's catalogues. `say` renders a phrase as `bzzz.locales.Phrase.say` does.
import { build, fetchFile } from "../boot.js";
import { load, save } from "./storage.js";
import { Store } from "./store.js";

/** @typedef {{key: string, params?: Params}} Phrase */
/** @typedef {string | number | Phrase | (string | number | Phrase)[]} Param */
/** @typedef {{[name: string]: Param}} Params */

export const LANGUAGES = build.languages;
const [DEFAULT] = Object.keys(LANGUAGES);

/** This is the language of the moment. The whole page is drawn again when it changes. */
export const language = new Store(DEFAULT);

/** @type {Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>> & {other: string}>} */
let catalogue = {};
let plurals = new Intl.PluralRules(DEFAULT);

/** Returns the language last chosen on this device, or else the first of the browser's that we have. */
export function preferredLanguage() {
  const wanted = [
    load("language", ""),
    ...navigator.languages.flatMap((tag) => [tag, tag.split("-")[0].toLowerCase()]),
  ];
  return wanted.find((code) => Object.hasOwn(LANGUAGES, code)) ?? DEFAULT;
}

/** @param {string} code */
export async function loadLanguage(code) {
  catalogue = JSON.parse(await fetchFile(`locales/${code}.json`));
  plurals = new Intl.PluralRules(code);
  document.documentElement.lang = code;
  language.set(code);
}

/** @param {string} code */
export async function chooseLanguage(code) {
  await loadLanguage(code);
  save("language", code);
}

/** @param {string} key */
export const has = (key) => Object.hasOwn(catalogue, key);

/**
 * Says whether the catalogue has a phrase and every phrase inside it.
 * @param {Param} param
 * @returns {boolean}
 */
export function canSay(param) {
  if (Array.isArray(param)) return param.every(canSay);
  return typeof param !== "object" || (has(param.key) && Object.values(param.params ?? {}).every(canSay));
}

/**
 * @param {string} key
 * @param {Params} [params] `count` picks the plural form, by CLDR's categories
 * @returns {string}
 */
export function t(key, params = {}) {
  if (!has(key)) return missing(key);
  const entry = catalogue[key];
  const text = typeof entry === "string" ? entry : (entry[plurals.select(Number(params.count))] ?? entry.other);
  return text.replace(/\{\{|\}\}|\{(\w+)\}/g, (whole, /** @type {string | undefined} */ name) => {
    if (!name) return whole[0];
    return params[name] == null ? missing(`${key} {${name}}`) : sayParam(params[name]);
  });
}

/** @param {Phrase} phrase */
export const say = (phrase) => t(phrase.key, phrase.params);

/** @param {Phrase[]} phrases whole sentences */
export const sayAll = (phrases = []) => phrases.map(say).join(" ");

/**
 * Joins words into a list, such as "Ana, Luis and Marta".
 * @param {string[]} items
 */
export function list(items) {
  if (items.length < 2) return items.join("");
  return t("language.and", { first: items.slice(0, -1).join(", "), last: items[items.length - 1] });
}

/**
 * @param {Param} param
 * @returns {string}
 */
function sayParam(param) {
  if (typeof param === "number") return String(param).replace(".", t("language.decimal"));
  if (Array.isArray(param)) return list(param.map(sayParam));
  return typeof param === "string" ? isolate(param) : say(param);
}

/**
 * Keeps a right-to-left name from turning round the sentence that it stands in.
 * @param {string} text
 */
function isolate(text) {
  return /[\u0590-\u08ff\u200f\u202a-\u202e\ufb1d-\ufdff\ufe70-\ufefc]/.test(text) && !text.includes("\u2068")
    ? `\u2068${text}\u2069`
    : text;
}

/** @param {string} what */
function missing(what) {
  console.error(`missing translation: ${what}`);
  return what;
}
