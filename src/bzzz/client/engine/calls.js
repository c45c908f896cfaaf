// Calls from a page or a worker to the functions of a worker that it has started.

/** A failure whose `code` says which of the engine's known causes it had. */
export class EngineError extends Error {
  /** @param {string} code */
  constructor(code) {
    super(code);
    this.code = code;
  }
}

/** A worker that starts at its first call, and again at the first call after it was stopped. */
export class Remote {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<number, {resolve: (value: any) => void, reject: (error: Error) => void}>} */
  #waiting = new Map();
  #calls = 0;

  /**
   * @param {string} script
   * @param {(news: any) => void} [onNews] gets what the worker says unasked
   */
  constructor(script, onNews) {
    this.script = script;
    this.onNews = onNews;
  }

  /** @type {(name: string, values?: unknown[], signal?: AbortSignal) => Promise<any>} */
  call(name, values = [], signal = undefined) {
    this.#worker ??= this.#start();
    const [worker, id] = [this.#worker, ++this.#calls];
    const cancel = () => worker.postMessage({ id });
    worker.postMessage({ id, name, values });
    signal?.addEventListener("abort", cancel);
    const answer = new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
    return answer.finally(() => signal?.removeEventListener("abort", cancel));
  }

  /** Ends the worker, whatever it is in the middle of. Calls that are under way fail with this code. */
  stop(code = "crashed") {
    this.#worker?.terminate();
    this.#worker = null;
    for (const { reject } of this.#waiting.values()) reject(new EngineError(code));
    this.#waiting.clear();
  }

  #start() {
    const worker = new Worker(new URL(this.script, import.meta.url), { type: "module" });
    worker.onmessage = ({ data: { id, value, code, news } }) => {
      if (news) return this.onNews?.(news);
      if (code) this.#waiting.get(id)?.reject(new EngineError(code));
      else this.#waiting.get(id)?.resolve(value);
      this.#waiting.delete(id);
    };
    // An event with no message means that the script could not be fetched.
    worker.onerror = (event) => this.stop(event.message ? "crashed" : "download");
    return worker;
  }
}

/**
 * In a worker, answers calls with these functions. Each gets a signal after its arguments.
 * @param {Record<string, (...values: any[]) => unknown>} functions
 */
export function serve(functions) {
  /** @type {Map<number, AbortController>} */
  const running = new Map();
  addEventListener("message", async ({ data: { id, name, values } }) => {
    if (!name) return running.get(id)?.abort();
    const controller = new AbortController();
    running.set(id, controller);
    try {
      postMessage({ id, value: await functions[name](...values, controller.signal) });
    } catch (error) {
      if (!(error instanceof EngineError || controller.signal.aborted)) console.error(error);
      postMessage({ id, code: error instanceof EngineError ? error.code : "crashed" });
    } finally {
      running.delete(id);
    }
  });
}

/** @param {unknown} news */
export const notify = (news) => postMessage({ news });
