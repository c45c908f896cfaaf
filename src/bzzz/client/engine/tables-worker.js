// This worker runs the table service, and gives it a store and other workers: see `bzzz.browser.service`.
import { EngineError, Remote, serve, notify } from "./calls.js";
import { appendChanges, readChanges } from "./database.js";
import { copied, startPython } from "./pyodide.js";

/** A worker that has had no job for this long gives its memory back. */
const IDLE_MS = 300_000;

const searcher = new Remote("search-worker.js");
/** @type {any} */
let service;

/**
 * Gives Python a failure as the code of a refusal, since it cannot tell one JavaScript error from another.
 * @param {Promise<unknown>} work
 */
const outcomeOf = (work) =>
  work.then(
    (value) => ({ value, refusal: "" }),
    ({ code }) => ({ refusal: { download: "download_failed", crashed: "worker_failed" }[String(code)] ?? code }),
  );

/** @param {boolean} lab */
function pythonWorker(lab) {
  const remote = new Remote("jobs-worker.js");
  let [jobs, timer] = [0, 0];
  /** @param {Uint8Array} job */
  async function run(job) {
    clearTimeout(timer);
    jobs++;
    try {
      return await remote.call("run", [lab, job]);
    } catch (error) {
      remote.stop(); // the next job starts a sound one
      throw error;
    } finally {
      if (!--jobs) timer = setTimeout(() => remote.stop(), IDLE_MS);
    }
  }
  return { run: (/** @type {any} */ job) => outcomeOf(run(copied(job))), stop: () => remote.stop() };
}

const host = {
  /** @type {(id: string, after: number) => Promise<unknown>} */
  read: (id, after) => outcomeOf(readChanges(id).then((all) => JSON.stringify([all.length, all.slice(after)]))),
  /** @type {(id: string, after: number, changes: string) => Promise<unknown>} */
  append: async (id, after, changes) => {
    const outcome = await outcomeOf(appendChanges(id, after, JSON.parse(changes)));
    notify({ refusal: outcome.refusal }); // a bot's move has nobody else to hear of its failure
    return outcome;
  },
  search: (/** @type {any} */ question) => searcher.call("search", [copied(question)]),
  pythonWorker,
};

serve({
  async start() {
    const searching = searcher.call("start");
    const [python] = await Promise.all([startPython([], (loaded, total) => notify({ loaded, total })), searching]);
    service = python.pyimport("bzzz.browser.service").Service(host);
  },

  /** @type {(...values: [string, string, string, string, Uint8Array, AbortSignal]) => Promise<unknown>} */
  request: (method, path, key, language, content, signal) =>
    new Promise((resolve, reject) => {
      const stop = service.start(method, path, key, language, content, (/** @type {any} */ ...answer) => {
        signal.removeEventListener("abort", cancel);
        stop.destroy();
        if (answer.length) resolve(answer);
        else reject(new EngineError("crashed"));
      });
      const cancel = () => stop();
      signal.addEventListener("abort", cancel);
    }),
});
