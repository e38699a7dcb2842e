// The start position, and the tray of pieces that can be put on it.

import { Board, pieceImage } from "../board/board.js";
import { Drag } from "../board/drag.js";
import { byId, html, redraw } from "../dom.js";

const WALL = "*";
const otherSide = (symbol) => (symbol === symbol.toLowerCase() ? symbol.toUpperCase() : symbol.toLowerCase());

function heldBy(node) {
  const { square, piece, symbol } = node?.closest("[data-square], [data-symbol]")?.dataset ?? {};
  return square !== undefined ? { from: Number(square), symbol: piece } : symbol !== undefined ? { symbol } : null;
}

export class Setup {
  #board = new Board();
  #root = byId("setup");
  #design;
  #look; // what the board takes for rules. A new one lays it out afresh
  #isTurned = false; // Black's army is White's turned around, as in shogi, and not reflected
  #held = null; // {symbol}, with `from` if it stands on the board

  /** `onPlace` gets symbols by square, and `onChoose` the symbol of a piece that was touched. */
  constructor({ onPlace, onChoose }) {
    Object.assign(this, { onPlace, onChoose });
    byId("setup-board").append(this.#board.element);
    new Drag(this.#root, {
      canLift: () => true,
      onDrop: (holder, under) => this.#put(heldBy(holder), heldBy(under)?.from),
    });
    this.#root.onclick = ({ target }) => this.#click(heldBy(target));
    this.#root.onkeydown = (event) => this.#key(event);
  }

  /** With `isNew`, it guesses whether the sides are meant to be alike. */
  show(design, goals, isNew) {
    const { files, ranks, pieces, squares, kinds, ground } = (this.#design = design);
    const look = { files, ranks, pieces, goals, ground, gravity: design.keys.gravity };
    if (JSON.stringify(look) !== JSON.stringify(this.#look)) this.#look = look;
    this.#root.style.setProperty("--files", files);
    this.#root.style.setProperty("--ranks", ranks);
    this.#board.show(this.#look, { squares, last: [], checked: [], row: [] }, null, false);
    for (const square of this.#board.squares) square.classList.toggle("movable", Boolean(square.dataset.piece));
    redraw(byId("tray"), pieces, () => [
      ...kinds.map(({ symbols }) => html("span", {}, symbols.filter((it) => it in pieces).map((symbol) =>
        html("button", { class: "held movable", "data-symbol": symbol, title: pieces[symbol].name }, pieceImage(design, symbol))))),
      html(
        "span",
        {},
        html("button", { class: "held movable", "data-symbol": WALL, title: "A wall, or a hole in the board" }, pieceImage(design, WALL)),
        html("button", { class: "held eraser", "data-symbol": "", title: "Clear squares", "aria-label": "Clear squares" }, "✕"),
      ),
    ]);
    if (isNew) {
      const isAlike = (turned) => Object.entries(squares).every(([it, symbol]) => squares[this.#mirrored(it, turned)] === otherSide(symbol));
      this.#isTurned = !isAlike(false) && isAlike(true);
      byId("mirror").checked = isAlike(this.#isTurned);
    }
    this.#hold(isNew || (this.#held?.symbol && !(this.#held.symbol in pieces)) ? null : this.#held);
  }

  #mirrored(square, isTurned = this.#isTurned) {
    const { files, ranks } = this.#design;
    if (isTurned) return files * ranks - 1 - square;
    return (ranks - 1 - Math.floor(square / files)) * files + (square % files);
  }

  #hold(held) {
    this.#held = held;
    for (const node of this.#root.querySelectorAll("[data-square], [data-symbol]")) {
      const it = heldBy(node);
      node.classList.toggle("selected", Boolean(held) && it.from === held.from && it.symbol === held.symbol);
    }
  }

  #click(clicked) {
    const held = this.#held;
    if (!clicked) return;
    const isLookingAround = held?.from !== undefined && clicked.symbol;
    if (held && clicked.from !== undefined && !isLookingAround) {
      const isUndoing = held.from === undefined && clicked.symbol === held.symbol;
      return this.#put(isUndoing ? { symbol: "" } : held, clicked.from);
    }
    const isSame = held && held.from === clicked.from && held.symbol === clicked.symbol;
    this.#hold(isSame || (clicked.from !== undefined && !clicked.symbol) ? null : clicked);
    if (clicked.symbol && clicked.symbol !== WALL) this.onChoose(clicked.symbol);
  }

  /** A piece that is put nowhere leaves the board. */
  #put({ symbol, from }, to) {
    if (from !== undefined) this.#hold(null);
    if (from === to) return;
    const own = [[from, ""], [to, symbol]].filter(([square]) => square !== undefined);
    const mirrored = byId("mirror").checked ? own.map(([square, it]) => [this.#mirrored(square), otherSide(it)]) : [];
    const [cleared, filled] = [false, true].map((isPiece) => [...mirrored, ...own].filter(([, it]) => Boolean(it) === isPiece));
    this.onPlace(Object.fromEntries([...cleared, ...filled]));
  }

  #key(event) {
    const here = heldBy(event.target)?.from;
    if (event.key === "Escape") this.#hold(null);
    if (here === undefined) return;
    if (["Delete", "Backspace"].includes(event.key)) this.#put({ from: here });
    else if (this.#board.walk(here, event.key)) event.preventDefault();
  }
}
