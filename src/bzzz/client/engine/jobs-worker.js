// This worker does the coach's and the lab's jobs in a Python of its own: see `bzzz.browser.jobs`.
import { serve } from "./calls.js";
import { download } from "./download.js";
import { copied, startPython } from "./pyodide.js";
import { loadSearch } from "./search.js";

/** @type {Promise<(job: Uint8Array) => any> | undefined} */
let starting;

/** @param {boolean} lab */
async function start(lab) {
  const [python, search] = await Promise.all([startPython(lab ? ["lab"] : []), download("search").then(loadSearch)]);
  return python.pyimport("bzzz.browser.jobs").work({ searchNow: (/** @type {any} */ bytes) => search(copied(bytes)) });
}

serve({
  async run(lab, job) {
    starting ??= start(lab);
    const result = (await starting)(job);
    const bytes = copied(result);
    result.destroy();
    return bytes;
  },
});
