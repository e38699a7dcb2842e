// The Play page: whose turn it is, when to search, and what is on show.

import { showRules } from "./about.js";
import { askText, search } from "./api.js";
import { byId, download, sleep, tell } from "./dom.js";
import { savedDraft } from "./draft.js";
import { Game, playLink, statusText } from "./game.js";
import { showMoves } from "./scoresheet.js";
import { DRAFT, Settings } from "./settings.js";
import { Table } from "./table.js";
import { showReading } from "./thinking.js";

const REPLY_PAUSE = 250; // milliseconds, so that the move before can be seen
const SELF_PLAY_PAUSE = 600;
const ARROWS = 3;

const table = new Table(byId("play-table"), playMove);
const settings = new Settings(settingChanged);
const readings = new WeakMap(); // by position: {reading, played, done}
let library, game, opening;
let ply = 0, flipped = false, searching = null; // {position, controller}

export async function enter(query, contents) {
  if (!library) settings.simulations = contents.simulations;
  library = contents;
  if (game && !query.has("variant")) return go(game, ply);
  settings.side = query.get("side");
  if (query.has("simulations")) settings.simulations = Number(query.get("simulations"));
  // A link that names only simulations means the tree search, however many they are.
  const isMany = settings.simulations * library.nodes_per_simulation >= library.deep_from;
  settings.search = query.get("search") ?? (query.has("simulations") && isMany ? "mcts" : settings.search);
  const usual = library.trained[0] ?? library.studied[0] ?? "classical";
  const source = sourceOf(query.get("variant") ?? usual);
  const options = {
    fen: query.get("fen"),
    moves: query.get("moves")?.split(" ").filter(Boolean),
    at: Number.parseInt(query.get("ply")),
    checkpoint: query.get("checkpoint"),
  };
  await open(source, options).catch(async (error) => {
    await open(source).catch(() => open(sourceOf(usual)));
    tell(byId("move-error"), `That game cannot be opened: ${error.message}`);
  });
}

export function leave() {
  stopSearch();
}

const sourceOf = (name) => (name === DRAFT ? savedDraft() : { variant: name });
const position = () => game.positions[ply];
const isOpen = (it) => !it.outcome && !game.rules.refusal;
const mayMove = () => isOpen(position()) && settings.isHuman(position().white);
const owesMove = () => isOpen(game.last) && !settings.isHuman(game.last.white);
const complain = (error) => tell(byId("move-error"), error.message);
const names = () => [true, false].map((white) =>
  settings.side === "both" ? (white ? "White" : "Black") : settings.isHuman(white) ? "You" : settings.opponent);

async function open(source, { at = NaN, checkpoint = null, ...start } = {}) {
  const mine = (opening = Game.open(source, start)), opened = await mine;
  if (mine !== opening) return;
  settings.fill(library, opened);
  if (checkpoint !== null) settings.checkpoint = checkpoint;
  showRules(byId("about"), opened.rules);
  byId("play").style.setProperty("--shape", Math.max(opened.rules.files / opened.rules.ranks, 0.8));
  flipped = settings.side === "black" && !opened.rules.gravity;
  go(opened, Number.isNaN(at) ? opened.length : at);
}

/** The one way in which the game or the ply changes. */
function go(nextGame, nextPly = nextGame.length) {
  game = nextGame;
  ply = Math.max(0, Math.min(nextPly, game.length));
  tell(byId("move-error"), null);
  tell(byId("fen-error"), null);
  byId("fen").value = position().fen;
  if (byId("play").hidden) return;
  const analyses = settings.side === "both" && isOpen(position()) && !readings.get(position())?.done;
  if (owesMove()) think(game.length, true);
  else if (analyses) think(ply, false);
  else stopSearch();
  draw();
  remember();
}

function stopSearch() {
  searching?.controller.abort();
  searching = null;
}

async function think(at, plays) {
  const before = game, searched = game.positions[at];
  if (searching?.position === searched) return;
  stopSearch();
  const controller = new AbortController(), { signal } = controller;
  searching = { position: searched, controller };
  const pause = sleep(settings.side === "neither" ? SELF_PLAY_PAUSE : REPLY_PAUSE);
  const { checkpoint, budget } = settings;
  try {
    let reading;
    for await (reading of search({ ...before.path(at), checkpoint, ...budget, varied: plays }, signal)) {
      if (signal.aborted) return;
      readings.set(searched, { reading, played: plays, done: false });
      drawThought();
    }
    const next = plays && (await before.after(at, reading.candidates[0].uci));
    if (plays) await pause;
    if (signal.aborted) return;
    readings.get(searched).done = true;
    searching = null;
    if (plays) go(next, ply === at ? at + 1 : ply);
    else draw();
  } catch (error) {
    if (signal.aborted) return;
    searching = null;
    draw();
    complain(error);
  }
}

async function playMove(text) {
  const before = game, at = ply;
  if (!mayMove()) return complain(new Error(position().outcome ? "The game is over." : game.rules.refusal ?? "It is not your move."));
  try {
    const next = await before.after(at, text);
    if (game !== before) return;
    byId("typed").value = "";
    const same = before.positions[at + 1]?.move.uci === next.last.move.uci && settings.side === "both";
    go(same ? before : next, at + 1);
  } catch (error) {
    complain(error);
  }
}

function settingChanged(id) {
  if (!game) return;
  stopSearch();
  const colour = ["white", "black"].includes(settings.side);
  if (id === "side" && colour) flipped = settings.side === "black" && !game.rules.gravity;
  readings.delete(position());
  go(id === "side" && settings.side !== "both" ? game.upTo(ply) : game, ply);
}

/** The latest ply before the end at which the player moved, or -1. */
function undoPly() {
  if (settings.side === "neither") return -1;
  return game.positions.slice(0, -1).findLastIndex(({ white }) => settings.isHuman(white));
}

function draw() {
  table.show(game, ply, { flipped, movable: mayMove(), names: names() });
  const { outcome, white } = position();
  const waiting = searching?.position === position() && !settings.isHuman(white);
  byId("status").textContent = waiting ? `${white ? "White" : "Black"} is thinking…` : statusText(position());
  byId("status").classList.toggle("over", Boolean(outcome));
  showMoves(byId("moves"), game, ply, (wanted) => go(game, wanted));
  byId("first").disabled = byId("back").disabled = ply === 0;
  byId("last").disabled = byId("forward").disabled = ply === game.length;
  byId("retry").hidden = !owesMove() || searching !== null; // its search failed
  byId("undo").disabled = undoPly() < 0;
  byId("hint").disabled = !isOpen(position()) || (searching !== null && !settings.isHuman(game.last.white));
  byId("flip").disabled = game.rules.gravity;
  drawThought();
}

function drawThought() {
  const here = readings.get(position()), earlier = ply > 0 && readings.get(game.positions[ply - 1]);
  const { outcome, legal } = position();
  const point = (uci) => {
    const shown = here && !here.played ? here.reading.candidates.slice(0, ARROWS) : [];
    const most = shown[0]?.visits || 1;
    const weighted = uci
      ? [[uci, 1]]
      : shown.map((it, index) => [it.uci, index ? Math.min(it.visits / most, 1) : 1]);
    table.board.point(weighted.filter(([, weight]) => weight > 0.15).map(([wanted, weight]) => ({
      ...legal.find((move) => move.uci === wanted), weight,
    })));
  };
  point(null);

  const before = !here && earlier?.played ? earlier : null;
  const chances = (here ?? before)?.reading.chances, lead = outcome && 2 * outcome.score - 1;
  table.showChances(outcome ? [Math.max(lead, 0), 1 - Math.abs(lead), Math.max(-lead, 0)] : chances);
  if (before) return showReading(byId("thinking"), `Why ${game.moveText(ply - 1)}`, before.reading);
  const title = !here ? "See it think" : searching?.position === position() ? "Thinking…" : "In this position";
  showReading(byId("thinking"), title, here?.reading, { onPoint: point, onPick: mayMove() ? playMove : null });
}

/** The address holds the game, so that a reload or a bookmark brings it back. */
function remember() {
  const { variant, toml, fen, moves } = game.path(), { side, simulations, checkpoint } = settings;
  const fields = { variant: toml === undefined ? variant : DRAFT, side, simulations, checkpoint: checkpoint ?? "" };
  if (settings.search !== "auto" || settings.budget.deep_nodes) fields.search = settings.search;
  if (checkpoint === (game.rules.checkpoints[0]?.key ?? null)) delete fields.checkpoint;
  try {
    history.replaceState(null, "", playLink({ ...fields, fen, ply, moves }));
  } catch {
    // Browsers limit how often the address may change. The next move brings it up to date.
  }
}

const actions = {
  first: () => go(game, 0),
  back: () => go(game, ply - 1),
  forward: () => go(game, ply + 1),
  last: () => go(game),
  retry: () => go(game),
  undo: () => go(game.upTo(undoPly())),
  flip() {
    flipped = !flipped;
    draw();
  },
  hint() {
    think(ply, false);
    draw();
  },
  "new-game": () => open(game.source),
  async pgn() {
    const [white, black] = names().map((name) => (name === "You" ? "Player" : name.replaceAll(" ·", ",")));
    download(`${game.rules.name}.pgn`, await askText("pgn", { ...game.path(), white, black }));
  },
};
for (const [id, action] of Object.entries(actions)) {
  byId(id).onclick = () => game && Promise.resolve(action()).catch(complain);
}
byId("variant").onchange = (event) => open(sourceOf(event.target.value)).catch(complain);
byId("typed-form").onsubmit = (event) => {
  event.preventDefault();
  if (byId("typed").value.trim()) playMove(byId("typed").value);
};
byId("fen-form").onsubmit = (event) => {
  event.preventDefault();
  open(game.source, { fen: byId("fen").value.trim() || null }).catch((error) => tell(byId("fen-error"), error.message));
};

const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", u: "undo", f: "flip", h: "hint" };
addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  if (byId("play").hidden || modified || event.target.closest("input, select")) return;
  if (event.key === "/") byId("typed").focus();
  else if (event.key in KEYS) byId(KEYS[event.key]).click();
  else return;
  event.preventDefault();
});
