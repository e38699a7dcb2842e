// The choice between moves that their squares do not tell apart, in pictures.

import { html } from "../dom.js";
import { pieceImage } from "./board.js";

function caption(move, moves, rules) {
  if (move.rook !== undefined) return "Castle";
  if (!move.promotes) return moves.some(({ promotes }) => promotes) ? "Do not promote" : move.san;
  const name = rules.pieces[move.piece].name.replace(/^\w+ /, "").replaceAll("-", " ");
  return moves.filter(({ promotes }) => promotes).length > 1 ? name[0].toUpperCase() + name.slice(1) : "Promote";
}

/** Its first button is the likeliest choice. */
export function picker(rules, moves, { onPick, onCancel, symbolOn }) {
  const isPlain = (move) => Number(!move.promotes && move.rook === undefined);
  const buttons = moves.toReversed().sort((a, b) => isPlain(a) - isPlain(b)).map((move) =>
    html(
      "button",
      { onclick: () => onPick(move), title: rules.pieces[move.piece].name, "data-uci": move.uci },
      html("p", {}, pieceImage(rules, move.piece), move.rook !== undefined && pieceImage(rules, symbolOn(move.rook))),
      html("span", {}, caption(move, moves, rules)),
    ),
  );
  const onclick = (event) => void (event.target === event.currentTarget && onCancel());
  return html("div", { class: "picker", onclick }, html("div", { role: "dialog", "aria-label": "Which move?" }, buttons));
}
