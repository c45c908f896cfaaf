// The site's build writes this file anew, with the path and the size of each of the engine's large files.
const part = { path: "", size: 0 };

export const parts = {
  loader: part,
  runtime: part,
  interpreter: part,
  python: part,
  bzzz: part,
  search: part,
  lab: part,
};
