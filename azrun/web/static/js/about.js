// A variant's rules in plain English: first what differs from its parent, then all of them.

import { pieceImage } from "./board/board.js";
import { html, replace } from "./dom.js";

const list = (sentences) => html("ul", {}, sentences.map((it) => html("li", {}, it)));

const legend = (rules) => html("ul", { class: "legend", "aria-label": "Pieces" }, rules.legend.map((symbol) =>
  html("li", {}, pieceImage(rules, symbol), rules.pieces[symbol].name.replace("white ", "").replaceAll("-", " "))));

export function showRules(root, rules) {
  const { description, changes, sentences } = rules;
  const [lead, ...differences] = changes;
  const open = root.querySelector("details")?.open && "";
  replace(
    root,
    description && html("p", { class: "description" }, description),
    rules.legend.length > 0 && legend(rules),
    lead && html("p", { class: "soft" }, lead),
    differences.length > 0 && list(differences),
    html("details", { open }, html("summary", {}, "All the rules"), list(sentences)),
  );
}
