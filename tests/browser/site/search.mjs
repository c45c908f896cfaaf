// Answers questions with the search's WebAssembly: node search.mjs MODULE, with one question in base 64 on each line.
import { readFileSync } from "node:fs";
import { loadSearch } from "../../../src/bzzz/client/engine/search.js";

const search = await loadSearch(readFileSync(process.argv[2]));
for (const line of readFileSync(0, "ascii").split("\n"))
  console.log(Buffer.from(search(Buffer.from(line, "base64"))).toString("base64"));
