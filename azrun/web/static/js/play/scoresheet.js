// The list of moves, in two columns. A turn may hold several.

import { html, replace } from "../dom.js";

export function showMoves(list, game, ply, goTo) {
  const rows = [];
  game.positions.slice(1).forEach(({ move }, index) => {
    const { white, midTurn } = game.positions[index], begins = !midTurn || !index;
    if (begins && (white || !index)) {
      rows.push(html("li", {}, html("span", {}, game.moveNumber(index)), !white && html("i", {}, "…")));
    }
    const attributes = { tabindex: -1, "aria-current": index + 1 === ply && "step", onclick: () => goTo(index + 1) };
    if (begins) rows.at(-1).append(html("div"));
    rows.at(-1).lastChild.append(html("button", attributes, move.san));
  });
  const { outcome } = game.last;
  replace(list, rows, outcome && html("li", { class: "result" }, outcome.result.replaceAll("1/2", "½")));

  const current = list.querySelector("[aria-current]");
  list.scrollTop = ply === game.length ? list.scrollHeight : current ? current.offsetTop - list.clientHeight / 2 : 0;
}

/** The lines that were left, each by the move at which it parts from this one. */
export function showLines(root, game, lines, choose) {
  root.hidden = !lines.length;
  replace(root, html("span", { class: "soft" }, "Other lines"), lines.map((line) => {
    const shared = line.shared(game), more = line.length - shared - 1;
    const text = `${line.moveText(shared)}${more ? ` +${more}` : ""}`;
    return html("button", { onclick: () => choose(line), title: "Go back to this line" }, text);
  }));
}
