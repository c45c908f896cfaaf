// This worker answers the bots' questions to the search. It needs no Python.
import { serve } from "./calls.js";
import { download } from "./download.js";
import { loadSearch } from "./search.js";

const loading = download("search").then(loadSearch);

serve({
  start: async () => void (await loading),
  search: async (question) => (await loading)(question),
});
