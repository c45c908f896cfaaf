// Plain links within the app (`<a href="rules">`) change the page without loading it again.
import { Store } from "./store.js";
import { useEffect } from "./ui.js";

const root = new URL(document.baseURI);
const PAGE = /^(|t\/[^/]+|replay|rules|workshop)$/;

const here = () => ({
  path: location.pathname.slice(root.pathname.length),
  query: new URLSearchParams(location.search),
});

export const route = new Store(here());

/**
 * @param {string} to relative to the app's root, such as `t/ID`, or `./` for home
 * @param {{replace?: boolean}} [options]
 */
export function navigate(to, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", new URL(to, root));
  route.set(here());
  scrollTo(0, 0);
}

/**
 * Changes the address without drawing anything again.
 * @param {string} to relative to the app's root
 */
export const replaceAddress = (to) => history.replaceState(null, "", new URL(to, root));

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
