// The addresses of the pages. A study's key is empty for the one that the server was given.

import { queryOf } from "./api.js";

export const DRAFT = ".draft"; // no variant's name starts with a dot

export const draftLink = (name) => `#draft?${queryOf({ name })}`;
export const studyLink = (study) => `#learn?${queryOf({ study })}`;
export const reportLink = (study) =>
  `${study ? `studies/${study.split("/").map(encodeURIComponent).join("/")}` : "report"}/index.html`;

/** A draft's rules are in the address, so that its game outlasts any edit. */
export function playLink({ variant, toml, study }, { moves = [], ...others } = {}) {
  const source = toml === undefined ? { variant, study: study || null } : { variant: DRAFT, draft: variant };
  return `#play?${queryOf({ ...source, ...others, moves: moves.join(" "), toml })}`;
}
