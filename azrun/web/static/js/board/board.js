// Draws a board of any size: a button for each square, with pieces, marks and arrows.

import { calm, html, replace, svg } from "../dom.js";

const FILES = "abcdefghijkl";
export const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function pieceImage(rules, symbol) {
  const image = svg("svg", { class: "piece", viewBox: "0 0 45 45", "aria-hidden": "true" });
  image.innerHTML = rules.pieces[symbol].svg; // the server's drawing, which holds no user's text
  return image;
}

export class Board {
  element = html("div", { class: "board", role: "group", "aria-label": "Board" });
  squares = []; // by number: rank * files + file
  #arrows = svg("svg", { class: "arrows", "aria-hidden": "true" });
  #position;

  /** `previous` is the position before. If that is the one on show, the move is animated. */
  show(rules, position, previous, flipped) {
    if (rules !== this.rules || flipped !== this.flipped) this.#lay(rules, flipped);
    const { move } = position;
    this.squares.forEach((square, number) => {
      const symbol = position.squares[number] ?? "";
      if (square.dataset.piece !== symbol) {
        square.dataset.piece = symbol;
        square.querySelector(".piece")?.remove();
        if (symbol) square.append(pieceImage(rules, symbol));
        square.title = symbol && rules.pieces[symbol].name;
        square.ariaLabel = [square.dataset.name, square.title].filter(Boolean).join(", ");
      }
      square.classList.toggle("last", position.last.includes(number));
      square.classList.toggle("checked", position.checked.includes(number));
      square.classList.toggle("in-row", position.row.includes(number));
    });
    if (move && !move.pass && previous === this.#position) this.#slide(move);
    this.#position = position;
  }

  /** The column and row of a square on the screen. */
  place(number) {
    const { files, ranks } = this.rules;
    const file = number % files, rank = Math.floor(number / files);
    return this.flipped ? [files - 1 - file, rank] : [file, ranks - 1 - rank];
  }

  focus(square) {
    for (const other of this.squares) other.tabIndex = other === square ? 0 : -1;
    square?.focus({ preventScroll: true });
  }

  /** Moves the focus on from a square. Gives whether the key is an arrow. */
  walk(from, key) {
    if (!(key in STEPS)) return false;
    const wanted = this.place(from).map((it, axis) => it + STEPS[key][axis]).join();
    const next = this.squares.find((_, number) => this.place(number).join() === wanted);
    if (next) this.focus(next);
    return true;
  }

  /** `moves` have a `weight` from 0 to 1. A drop gets a ring, and a pass nothing. */
  point(moves) {
    replace(this.#arrows, moves.filter(({ pass }) => !pass).map(({ from, to, weight }) => {
      const [x, y] = this.place(to).map((it) => it + 0.5), opacity = 0.35 + 0.45 * weight;
      if (typeof from === "string") return svg("circle", { cx: x, cy: y, r: 0.4, opacity });
      const [startX, startY] = this.place(from).map((it) => it + 0.5);
      const length = Math.hypot(x - startX, y - startY), half = 0.04 + 0.06 * weight;
      const angle = (Math.atan2(y - startY, x - startX) * 180) / Math.PI;
      const neck = length - 0.22 - 2 * half, barb = half + 0.14;
      return svg("path", {
        d: `M.2 ${-half}H${neck}V${-barb}L${length} 0 ${neck} ${barb}V${half}H.2z`,
        transform: `translate(${startX} ${startY}) rotate(${angle})`,
        opacity,
      });
    }));
  }

  #lay(rules, flipped) {
    Object.assign(this, { rules, flipped });
    const { files, ranks } = rules, onScreen = [];
    this.squares = Array.from({ length: files * ranks }, (_, number) => {
      const file = number % files, rank = Math.floor(number / files);
      const [column, row] = this.place(number);
      const square = html(
        "button",
        {
          class: `square ${(file + rank) % 2 ? "light" : "dark"}`,
          tabindex: column === 0 && row === ranks - 1 ? 0 : -1,
          "data-square": number,
          "data-name": FILES[file] + (rank + 1),
        },
        column === 0 && html("span", { class: "rank" }, `${rank + 1}`),
        row === ranks - 1 && html("span", { class: "file" }, FILES[file]),
      );
      square.classList.toggle("goal", rules.goals.includes(number));
      square.classList.toggle("palace", rules.ground.palaces.includes(number));
      const ends = { left: column === 0, right: column === files - 1, top: row === 0, bottom: row === ranks - 1 };
      for (const [end, isAt] of Object.entries(ends)) square.classList.toggle(`at-${end}`, isAt);
      return (onScreen[row * files + column] = square);
    });
    this.element.classList.toggle("gravity", rules.gravity);
    this.element.dataset.ground = rules.gravity ? "" : rules.ground.kind;
    this.#arrows.setAttribute("viewBox", `0 0 ${files} ${ranks}`);
    replace(this.element, onScreen, this.#arrows);
  }

  #slide({ from, to }) {
    const dragged = this.element.dataset.dragged;
    delete this.element.dataset.dragged;
    if (dragged || calm()) return;
    const [column, row] = this.place(to), dropped = typeof from === "string";
    const [fromColumn, fromRow] = dropped ? [column, 0] : this.place(from);
    const start = dropped && !this.rules.gravity
      ? "scale(1.5)"
      : `translate(${100 * (fromColumn - column)}%, ${100 * (fromRow - row)}%)`;
    const frames = { transform: [start, "none"], zIndex: [3, 3] };
    this.squares[to].querySelector(".piece")?.animate(frames, { duration: 180, easing: "ease-out" });
  }
}
