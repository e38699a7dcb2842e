// A board between two seats, each with its player's name and hand, and a gauge of the chances.

import { Board, pieceImage } from "./board.js";
import { html, replace } from "../dom.js";
import { MoveInput } from "./input.js";

const NO_MOVES = [];

export class Table {
  board = new Board();
  #seats = [html("div", { class: "seat far" }), html("div", { class: "seat near" })];
  #gauge = html("div", { class: "gauge", "aria-hidden": "true", hidden: "" },
    ["black", "draw", "white"].map((side) => html("i", { class: side })));
  #input;
  #seated = [];

  constructor(root, onMove) {
    this.element = html("div", { class: "table" }, this.#seats[0], this.#gauge, this.board.element, this.#seats[1]);
    this.#input = new MoveInput(this.element, this.board, onMove);
    this.board.element.inert = !onMove;
    root.append(this.element);
  }

  /** `names` are White's and Black's. */
  show(game, ply, { flipped = false, movable = false, names = null } = {}) {
    const { rules } = game, position = game.positions[ply];
    this.element.style.setProperty("--files", rules.files);
    this.element.style.setProperty("--ranks", rules.ranks);
    this.element.classList.toggle("flipped", flipped);
    this.board.show(rules, position, game.positions[ply - 1], flipped);

    const seated = [position, flipped, names?.join()];
    if (seated.some((it, index) => it !== this.#seated[index])) {
      this.#seats.forEach((seat, near) => this.#seat(seat, rules, position, flipped ? near : 1 - near, names));
    }
    this.#seated = seated;
    this.#input.offer(movable ? position.legal : NO_MOVES);
  }

  /** Of a win for White, a draw, and a win for Black; or nothing, if they are not known. */
  showChances(chances) {
    this.#gauge.hidden = false;
    this.#gauge.classList.toggle("unknown", !chances);
    if (chances) chances.forEach((share, index) => (this.#gauge.children[2 - index].style.flexGrow = 100 * share));
  }

  #seat(seat, rules, position, side, names) {
    const held = Object.entries(rules.hands ? position.hands[side] : {}).map(([symbol, count]) =>
      html(
        "button",
        { class: "held", "data-held": symbol, title: `${rules.pieces[symbol].name} in hand` },
        pieceImage(rules, symbol),
        count !== 1 && html("b", {}, `${count ?? "∞"}`),
      ),
    );
    const checks = position.checksLeft?.[side], points = position.points?.[side];
    seat.hidden = !names && !rules.hands && !position.checksLeft && !position.points;
    seat.classList.toggle("to-move", !position.outcome && position.white === (side === 0));
    replace(
      seat,
      html("i", { class: side ? "black" : "white" }),
      html("span", { class: "player" }, names?.[side] ?? (side ? "Black" : "White")),
      checks !== undefined && html("span", { class: "soft" }, `${checks} ${checks === 1 ? "check" : "checks"} to go`),
      points !== undefined && html("span", { class: "soft points" }, `${+points.toFixed(2)} ${points === 1 ? "point" : "points"}`),
      rules.hands && html("span", { class: "hand" }, held),
    );
  }
}
