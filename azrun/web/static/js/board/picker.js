// The choice between moves that their squares do not tell apart, in pictures.

import { html } from "../dom.js";
import { pieceImage } from "./board.js";

/** Its first button is the likeliest choice. */
export function picker(rules, moves, { onPick, onCancel }) {
  const buttons = moves.toReversed().sort((a, b) => a.order - b.order).map((move) =>
    html(
      "button",
      { onclick: () => onPick(move), title: rules.pieces[move.shown[0]].name, "data-uci": move.uci },
      html("p", {}, move.shown.map((it) => pieceImage(rules, it))),
      html("span", {}, move.caption),
    ),
  );
  const onclick = (event) => void (event.target === event.currentTarget && onCancel());
  return html("div", { class: "picker", onclick }, html("div", { role: "dialog", "aria-label": "Which move?" }, buttons));
}
