// Plays a run's recent self-play game through, and then takes up the newest one.

import { byId, calm } from "../dom.js";
import { Game } from "../game.js";
import { playLink } from "../links.js";
import { Table } from "../board/table.js";

const PLY_MILLISECONDS = 450;
const REST_PLIES = 6; // at the end of a game

const table = new Table(byId("recent-table"));
let newest, shown, game, timer;
let ply = 0, paused = calm();

/** `detail` is the chosen run's, and comes again at each refresh. */
export function offer(study, detail, isTraining) {
  newest = { ...detail, study };
  byId("recent-title").textContent = isTraining ? "A recent self-play game" : "Its last self-play game";
  const isOther = detail.name !== shown?.name || study !== shown.study;
  const isNewer = detail.game?.generation !== shown?.game?.generation;
  // While it trains, a game that is being played through may finish first.
  if (isOther || !game || (isNewer && (paused || !isTraining))) load();
  timer ??= setInterval(step, PLY_MILLISECONDS);
}

export function stop() {
  clearInterval(timer);
  timer = undefined;
}

async function load() {
  const wanted = (shown = newest), { variant, study, game: stored } = wanted;
  const start = stored && { fen: stored.start, moves: stored.moves };
  const opened = await (stored ? Game.open({ variant, study }, { ...start, replay: true }).catch((error) => error) : null);
  if (wanted !== shown) return;
  game = opened instanceof Game ? opened : null;
  byId("recent-table").hidden = byId("recent-actions").hidden = !game;
  if (!game) return void (byId("recent-text").textContent = opened?.message ?? "This run has stored none yet.");
  byId("recent-open").href = playLink({ variant, study }, { side: "both", ply: 0, ...start });
  ply = paused ? game.length : 0;
  draw();
}

function step() {
  if (paused || !game || document.hidden) return;
  ply += 1;
  if (ply <= game.length) draw();
  else if (ply % (game.length + REST_PLIES) === 0) load();
}

function draw() {
  const at = Math.min(ply, game.length);
  table.show(game, at);
  const now = at === game.length ? game.last.outcome?.text ?? "Cut off" : at ? game.moveText(at - 1) : "The start";
  byId("recent-text").textContent = `Generation ${shown.game.generation} · ${now}`;
  byId("recent-pause").textContent = paused ? "Play" : "Pause";
}

byId("recent-pause").onclick = () => {
  paused = !paused;
  draw();
};
