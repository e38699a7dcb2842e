// Turns clicks, taps, drags and keys into one of the legal moves.
// A source is a square's number, or the symbol of a wall or of a piece in hand.

import { STEPS } from "./board.js";
import { Drag } from "./drag.js";
import { picker } from "./picker.js";

function sourceOf(node) {
  const { square, held } = node?.closest("[data-square], [data-held]")?.dataset ?? {};
  return square === undefined ? held : Number(square);
}

export class MoveInput {
  #legal = [];
  #selected;
  #drag;
  #picker;

  /** `root` holds the board and the hands. */
  constructor(root, board, onMove) {
    Object.assign(this, { root, board, onMove });
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("keydown", (event) => this.#key(event));
    this.#drag = new Drag(root, {
      canLift: (holder) => !this.#picker && this.#canMove(sourceOf(holder)),
      onLift: (holder) => this.#select(sourceOf(holder)),
      onDrop: (holder, under) => this.#drop(sourceOf(holder), sourceOf(under)),
    });
    // Squares take the focus from the keyboard only, so that after a click ← and → browse the game.
    root.addEventListener("mousedown", (event) => {
      event.preventDefault();
      document.activeElement?.blur();
    });
  }

  offer(legal) {
    if (legal !== this.#legal) {
      this.#legal = legal;
      this.#drag.end();
      this.#selected = undefined;
      this.#closePicker();
    }
    this.#select(this.#selected);
  }

  /** What needs no selecting: the one thing that can be put down, unless a hand offers it beside other moves. */
  get #implied() {
    const sources = [...new Set(this.#legal.filter(({ pass }) => !pass).map(({ from }) => from))];
    const held = sources.filter((it) => typeof it === "string");
    return held.length === 1 && (sources.length === 1 || !this.board.rules.hands) ? held[0] : undefined;
  }

  get #source() {
    return this.#selected ?? this.#implied;
  }

  #movesOf(source) {
    return this.#legal.filter(({ from, pass }) => !pass && from === source);
  }

  #movesTo(square, source) {
    const { files, gravity } = this.board.rules, own = this.#movesOf(source);
    const exact = own.filter(({ to, rook }) => square === to || square === rook);
    const falls = gravity && typeof source === "string" && typeof square === "number";
    return exact.length || !falls ? exact : own.filter(({ to }) => to % files === square % files);
  }

  #canMove(source) {
    return this.#movesOf(source).length > 0;
  }

  #select(source) {
    this.#selected = source;
    const own = this.#movesOf(this.#source);
    const targets = new Set(own.flatMap(({ to, rook }) => [to, rook ?? to])), sources = new Set(this.#legal.map(({ from }) => from));
    // Where nearly any square will do, a mark on each would only hide the position.
    const empty = this.board.squares.filter(({ dataset }) => !dataset.piece).length;
    this.board.element.classList.toggle("open", this.board.rules.ground.kind === "lines" && source === undefined && 2 * targets.size > empty);
    for (const node of this.root.querySelectorAll("[data-square], [data-held]")) {
      const it = sourceOf(node);
      node.classList.toggle("selected", it === source);
      node.classList.toggle("movable", sources.has(it));
      node.classList.toggle("target", targets.has(it));
      node.ariaDescription = targets.has(it) ? "legal target" : it === source ? "selected" : null;
    }
  }

  #click(event) {
    if (event.target.closest(".picker")) return;
    const it = sourceOf(event.target), picking = this.#picker;
    this.#closePicker();
    if (picking || !this.#try(it)) {
      this.#select(!picking && it !== this.#selected && this.#canMove(it) ? it : undefined);
    }
  }

  #try(square) {
    const sources = square === undefined ? [] : [this.#source, this.#implied];
    const moves = sources.map((it) => this.#movesTo(square, it)).find(({ length }) => length) ?? [];
    if (moves.length > 1) this.#pick(moves, square);
    if (moves.length === 1) this.#play(moves[0]);
    return moves.length > 0;
  }

  #play(move) {
    this.#closePicker();
    this.#select(undefined);
    this.onMove(move.uci);
  }

  #pick(moves, square) {
    const { rules, element } = this.board;
    const node = picker(rules, moves, {
      onPick: (move) => this.#play(move),
      onCancel: () => this.#cancel(),
    });
    this.#picker = { node, square, byKeyboard: this.root.contains(document.activeElement) };
    element.append(node);
    node.querySelector("button").focus({ preventScroll: true });
  }

  #closePicker() {
    if (this.#picker?.byKeyboard) this.board.focus(this.board.squares[this.#picker.square]);
    this.#picker?.node.remove();
    this.#picker = undefined;
  }

  #cancel() {
    this.#closePicker();
    this.#select(undefined);
  }

  #key(event) {
    if (event.key === "Escape") this.#cancel();
    const step = STEPS[event.key], here = sourceOf(event.target);
    if (!step || !(this.#picker || typeof here === "number")) return;
    event.preventDefault();
    event.stopPropagation();
    if (this.#picker) event.target[step[0] + step[1] > 0 ? "nextElementSibling" : "previousElementSibling"]?.focus();
    else this.board.walk(here, event.key);
  }

  #drop(source, square) {
    if (square === source) return;
    if (this.#try(square)) this.board.element.dataset.dragged = "yes";
    else this.#select(undefined);
  }
}
