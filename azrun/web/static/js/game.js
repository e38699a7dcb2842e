// A game: its rules, and a position for each ply. It never changes; a move makes a new one.

import { ask } from "./api.js";

export class Game {
  /** `source` names the rules for the server: {variant, study}, or {variant, toml}. */
  constructor(source, rules, positions) {
    Object.assign(this, { source, rules, positions });
  }

  /** `movers` name who played each move, as far as that is known. */
  static async open(source, start = {}, movers = []) {
    const rules = await ask("rules", source), positions = await ask("positions", { ...source, ...start });
    return new Game(source, rules, positions.map((it, ply) => ({ ...it, by: movers[ply - 1] })));
  }

  get movers() {
    return this.positions.slice(1).map(({ by }) => by);
  }

  moved(white) {
    return this.positions.slice(0, -1).some((it) => it.white === white);
  }

  /** All who are known to have moved for that side. */
  players(white) {
    return [...new Set(this.movers.filter((by, ply) => by && this.positions[ply].white === white))];
  }

  /** The number of moves with which both games begin. */
  shared(other) {
    const parting = this.positions.findIndex(({ move }, ply) => move?.uci !== other.positions[ply]?.move?.uci);
    return parting < 0 ? this.length : parting - 1;
  }

  leadsTo(other) {
    return this.shared(other) === this.length;
  }

  get length() {
    return this.positions.length - 1;
  }

  get last() {
    return this.positions.at(-1);
  }

  /** What the server needs to reach a ply. */
  path(ply = this.length) {
    const moves = this.positions.slice(1, ply + 1).map(({ move }) => move.uci);
    return { ...this.source, fen: this.positions[0].fen, moves };
  }

  upTo(ply) {
    return new Game(this.source, this.rules, this.positions.slice(0, ply + 1));
  }

  /** The game with a move or a turn, in UCI or SAN, in place of whatever followed that ply. */
  async after(ply, typed, by) {
    const added = await ask("positions", { ...this.path(ply), typed, known: ply + 1 });
    return new Game(this.source, this.rules, [...this.upTo(ply).positions, ...added.map((it) => ({ ...it, by }))]);
  }

  moveNumber(ply) {
    return this.positions[ply].fen.split(" ").at(-1);
  }

  /** The move that was played from a ply, such as "7… Nf6". */
  moveText(ply) {
    const dots = this.positions[ply].white ? "." : "…";
    return `${this.moveNumber(ply)}${dots} ${this.positions[ply + 1].move.san}`;
  }
}

export function statusText({ outcome, white, checked, awaited, count: [count, limit] }) {
  const counting = limit ? `. The count is ${count} of ${limit}` : "";
  return outcome?.text ?? `${white ? "White" : "Black"} to ${awaited}${checked.length ? ", in check" : ""}${counting}`;
}
