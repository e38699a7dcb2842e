// One search at a time, and what was found for each position under which settings.

import { search } from "../api.js";
import { byId } from "../dom.js";
import { showReading } from "./thinking.js";

const ARROWS = 3;

export class Analysis {
  #found = new WeakMap(); // by position: {reading, played, done, settings}
  #running = null; // {position, played, controller}

  constructor(settings, table) {
    Object.assign(this, { settings, table });
  }

  get #settings() {
    return JSON.stringify([this.settings.checkpoint, this.settings.budget]);
  }

  /** Nothing, unless it was found with the opponent and strength that are chosen now. */
  at(position) {
    const found = this.#found.get(position);
    return found?.settings === this.#settings ? found : undefined;
  }

  isOutdated(position) {
    const found = this.#found.get(position);
    return Boolean(found) && (found.settings !== this.#settings || !found.done);
  }

  isSearching(position) {
    return this.#running !== null && (!position || this.#running.position === position);
  }

  stop() {
    this.#running?.controller.abort();
    this.#running = null;
  }

  /**
   * Searches, and then awaits `finish` with the best move. Gives what that gave, or nothing if the
   * search was stopped or is running already.
   */
  async run(game, ply, played, onReading, finish) {
    const position = game.positions[ply], controller = new AbortController(), { signal } = controller;
    if (this.isSearching(position) && this.#running.played === played) return;
    this.stop();
    this.#running = { position, played, controller };
    const { checkpoint, budget } = this.settings, found = { played, done: false, settings: this.#settings };
    try {
      for await (found.reading of search({ ...game.path(ply), checkpoint, ...budget, varied: played }, signal)) {
        if (signal.aborted) return;
        this.#found.set(position, found);
        onReading();
      }
      const result = await finish(found.reading.candidates[0].uci);
      found.done = true;
      return signal.aborted ? undefined : result;
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      if (!signal.aborted) this.#running = null;
    }
  }

  /** The arrows, the gauge and the panel. `onPick` plays a move, if the user may. */
  show(game, ply, onPick) {
    const position = game.positions[ply], { outcome, legal } = position;
    const here = this.at(position), earlier = ply > 0 && this.at(game.positions[ply - 1]);
    const point = (uci) => {
      const isToCome = here?.played && ply === game.length;
      const shown = here && !isToCome ? here.reading.candidates.slice(0, ARROWS) : [], most = shown[0]?.visits || 1;
      const weighted = uci ? [[uci, 1]] : shown.map((it, index) => [it.uci, index ? Math.min(it.visits / most, 1) : 1]);
      this.table.board.point(weighted.filter(([, weight]) => weight > 0.15).map(([wanted, weight]) => ({
        ...legal.find((move) => move.uci === wanted), weight,
      })));
    };
    point(null);

    const isReason = earlier?.played && earlier.reading.candidates[0].uci === position.move.uci;
    const before = !here && isReason ? earlier : null;
    const chances = (here ?? before)?.reading.chances, lead = outcome && 2 * outcome.score - 1;
    this.table.showChances(outcome ? [Math.max(lead, 0), 1 - Math.abs(lead), Math.max(-lead, 0)] : chances);
    if (before) return showReading(byId("thinking"), `Why ${game.moveText(ply - 1)}`, before.reading);
    const title = this.isSearching(position) ? "Thinking…" : here ? "In this position" : "See it think";
    showReading(byId("thinking"), title, here?.reading, { onPoint: point, onPick });
  }
}
