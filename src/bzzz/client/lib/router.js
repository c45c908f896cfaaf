// Links within the app change the page without loading it again. A page's path, such as `t/ID`, is part of its address
// at a server. The static site has only one file to open, so there it is in the query, as in `?page=t/ID`.
import { build } from "../boot.js";
import { Store } from "./store.js";
import { useEffect } from "./ui.js";

const root = new URL(document.baseURI);
const PAGE = /^(|t\/[^/]+|replay|rules|workshop)$/;

/**
 * Returns the address of a page, for a link that must also work in a new tab.
 * @param {string} to relative to the app's root, such as `t/ID`, or `./` for home
 */
export function addressOf(to) {
  const url = new URL(to, root);
  const path = url.pathname.slice(root.pathname.length);
  if (!build.site) return url.href.slice(root.href.length) || "./";
  return path ? `?page=${path}${url.search.replace("?", "&")}${url.hash}` : url.href;
}

function here() {
  const query = new URLSearchParams(location.search);
  const path = build.site ? (query.get("page") ?? "") : location.pathname.slice(root.pathname.length);
  query.delete("page");
  return { path, query };
}

/** @param {string} name */
export const fromFragment = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

export const clearFragment = () => history.replaceState(null, "", location.pathname + location.search);

export const route = new Store(here());

/**
 * @param {string} to relative to the app's root, such as `t/ID`, or `./` for home
 * @param {{replace?: boolean}} [options]
 */
export function navigate(to, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", new URL(addressOf(to), root));
  route.set(here());
  scrollTo(0, 0);
}

/**
 * Changes the address without drawing anything again.
 * @param {string} to relative to the app's root
 */
export const replaceAddress = (to) => history.replaceState(null, "", new URL(addressOf(to), root));

/** @param {string} title */
export function useTitle(title) {
  useEffect(() => {
    document.title = title ? `${title} · BZZZ` : "BZZZ";
  }, [title]);
}

addEventListener("popstate", () => route.set(here()));

addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href]");
  const plain = !(
    event.defaultPrevented ||
    event.button ||
    event.ctrlKey ||
    event.metaKey ||
    event.shiftKey ||
    event.altKey
  );
  if (!plain || !(link instanceof HTMLAnchorElement) || link.target || link.hasAttribute("download")) return;
  // Under a <base>, the browser would take "#part" for a part of the home page.
  const part = link.getAttribute("href")?.match(/^#(.+)/)?.[1];
  if (part) {
    event.preventDefault();
    const target = document.getElementById(part);
    target?.scrollIntoView();
    target?.focus({ preventScroll: true });
  } else if (link.href.startsWith(root.href) && PAGE.test(link.pathname.slice(root.pathname.length))) {
    event.preventDefault();
    navigate(link.href);
  }
});
