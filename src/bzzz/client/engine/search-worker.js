// This worker answers the bots' questions to the search. It needs no Python.
import { serve } from "./calls.js";
import { loadSearch } from "./search.js";

/** @type {ReturnType<typeof loadSearch>} */
let loading;

serve({
  start: async (code) => void (await (loading = loadSearch(code))),
  search: async (question) => (await loading)(question),
});
