// The Play page: whose turn it is, when to search, and what is on show.

import { showRules } from "../about.js";
import { ask, askText } from "../api.js";
import { Table } from "../board/table.js";
import { latestText } from "../design/draft.js";
import { byId, download, sleep, tell } from "../dom.js";
import { Game, statusText } from "../game.js";
import { beat, libraryOf } from "../pulse.js";
import { claimAddress, gamesIn, latestQuery, remember, sourceIn, spareAddress } from "./address.js";
import { Analysis } from "./analysis.js";
import { FenField } from "./controls.js";
import { showLines, showMoves } from "./scoresheet.js";
import { Settings } from "./settings.js";

const REPLY_PAUSE = 250; // milliseconds, so that the move before can be seen
const SELF_PLAY_PAUSE = 600;
const HUMAN = "You";

const table = new Table(byId("play-table"), playMove);
const settings = new Settings(settingChanged);
const analysis = new Analysis(settings, table);
const fenField = new FenField((fen) => begin(game.source, fen));
let game, lines = [], ply = 0, flipped = false;
let waits = false; // the agent moves only when it is asked to
let isOnShow = false, opening = 0;

export async function enter(given) {
  claimAddress();
  const query = given.has("variant") || given.has("study") ? given : latestQuery(), mine = ++opening;
  const wanted = sourceIn(query), library = await libraryOf(wanted.study);
  if (library.cause) wanted.study = null;
  const usual = { variant: library.trained[0] ?? library.studied[0] ?? "classical", study: wanted.study };
  const found = await gamesIn(query, wanted.variant ? wanted : usual).catch(async (error) => {
    if (error.offline) throw error;
    return { game: await Game.open(usual), lines: [], isOther: true, notices: [`That game cannot be opened: ${error.message}`] };
  });
  if (mine !== opening) return;
  if (found.isOther) spareAddress();
  const notices = [library.cause ?? [], found.notices, settings.read(query, library, found.game)].flat();
  waits = query.has("waits") || notices.length > 0;
  take(found.game, found.lines, notices, Number.parseInt(query.get("ply") ?? found.game.length) || 0);
}

export function leave() {
  isOnShow = false;
  opening += 1;
  analysis.stop();
}

export function refresh(recovered) {
  if (!isOnShow) return;
  if (recovered) go(game, ply);
  showNewerRules();
}

const position = () => game.positions[ply];
const isOpen = (it) => !it.outcome && !game.rules.refusal;
const mayMove = () => isOpen(position()) && settings.isHuman(position().white);
const owesMove = () => isOpen(position()) && !settings.isHuman(position().white);
const passing = () => mayMove() && position().legal.find(({ pass }) => pass);
const complain = (error) => tell(byId("move-error"), error.message);
const chosenName = (white) => (settings.isHuman(white) ? HUMAN : settings.opponent);

/** A new game in place of this one, which Back and Undo bring back. */
async function begin(source, fen = null) {
  const mine = ++opening;
  try {
    const [opened, library] = await Promise.all([Game.open(source, { fen }), ask("library", null, { study: source.study })]);
    if (mine !== opening) return;
    const hasNothing = history.state?.replaced && !history.state.isSetUp && !lines.length && game.length < 2 && undoPly() < 0;
    const step = { replaced: true, isSetUp: fen !== null };
    if (hasNothing) history.replaceState(step, "");
    settings.fill(library, opened);
    waits = fen !== null && !settings.isHuman(opened.last.white);
    take(opened, [], [], 0, hasNothing ? null : step);
  } finally {
    if (mine === opening) settings.showVariant();
  }
}

function take(opened, others, notices, at, step) {
  analysis.stop();
  [lines, isOnShow] = [others, true];
  showRules(byId("about"), opened.rules);
  tell(byId("game-notice"), notices.join(" "));
  byId("play").style.setProperty("--shape", Math.max(opened.rules.files / opened.rules.ranks, 0.8));
  flipped = settings.side === "black" && opened.rules.hasEnds;
  go(opened, at, step);
  fenField.reset();
  showNewerRules();
  beat();
}

function showNewerRules() {
  const { variant, toml } = game.source, text = toml === undefined ? undefined : latestText(variant);
  byId("newer-rules").hidden = text === undefined || text === toml;
  byId("play-newer").onclick = () => begin({ variant, toml: text }).catch(complain);
}

/** Leaves this line for another, and keeps it. */
function branch(next, at = next.length) {
  if (game.leadsTo(next)) return go(next, at);
  lines = [game, ...lines.filter((it) => !it.leadsTo(game))];
  go(next, at, {});
}

/** The one way in which the game or the ply changes. */
function go(nextGame, nextPly = nextGame.length, step = null) {
  if (!isOnShow) return;
  game = nextGame;
  ply = Math.max(0, Math.min(nextPly, game.length));
  lines = lines.filter((it) => !it.leadsTo(game));
  tell(byId("move-error"), null);
  fenField.follow(position().fen);
  const analyses = settings.side === "both" ? !analysis.at(position())?.done : analysis.isOutdated(position());
  if (owesMove() && ply === game.length && !waits) think(true);
  else if (analyses && isOpen(position())) think(false);
  else analysis.stop();
  remember(game, lines, { ...settings.fields, ply, waits: waits ? 1 : null }, step);
  draw();
}

async function think(plays) {
  const before = game, at = ply, by = settings.opponent;
  const pause = sleep(settings.side === "neither" ? SELF_PLAY_PAUSE : REPLY_PAUSE);
  const finish = async (uci) => (plays ? (await Promise.all([before.after(at, uci, by), pause]))[0] : before);
  try {
    const next = await analysis.run(before, at, plays, drawThought, finish);
    if (next && plays) branch(next);
    else if (next) draw();
  } catch (error) {
    draw();
    complain(error);
  }
}

async function playMove(text) {
  const before = game, at = ply;
  if (!mayMove()) return complain(new Error(position().outcome ? "The game is over." : game.rules.refusal ?? "It is not your move."));
  try {
    const next = await before.after(at, text, HUMAN);
    if (game !== before) return;
    byId("typed").value = "";
    waits = false;
    if (next.leadsTo(before) && settings.side === "both") go(before, next.length);
    else branch(next);
  } catch (error) {
    complain(error);
  }
}

function settingChanged(id) {
  if (!isOnShow) return;
  analysis.stop();
  if (id === "side") waits = false;
  if (id === "side" && ["white", "black"].includes(settings.side)) flipped = settings.side === "black" && game.rules.hasEnds;
  go(game, ply);
}

/** The latest ply before the end at which the player moved, or -1. A finished turn goes as a whole. */
function undoPly() {
  const { midTurn, outcome, white } = game.last, isAtIt = midTurn && !outcome && settings.isHuman(white);
  return game.positions.slice(0, -1).findLastIndex((it, at) => settings.isHuman(it.white) && (isAtIt || !it.midTurn || !at));
}

/** Those who played, in a game that is over or looked back on. Otherwise those who are to. */
function seatNames() {
  const isPast = game.last.outcome || ply < game.length;
  const names = [true, false].map((white) => (isPast && game.moved(white) ? game.players(white).join(" and ") : chosenName(white)));
  return names.map((name, side) => (name && names.some((it) => it !== HUMAN) ? name : side ? "Black" : "White"));
}

function draw() {
  table.show(game, ply, { flipped, movable: mayMove(), names: seatNames() });
  const { outcome, white } = position(), isReplying = owesMove() && analysis.isSearching(position());
  byId("status").textContent = isReplying ? `${white ? "White" : "Black"} is thinking…` : statusText(position());
  byId("status").classList.toggle("over", Boolean(outcome));
  showMoves(byId("moves"), game, ply, (wanted) => go(game, wanted));
  showLines(byId("lines"), game, lines, (line) => branch(line));
  byId("first").disabled = byId("back").disabled = ply === 0;
  byId("last").disabled = byId("forward").disabled = ply === game.length;
  byId("retry").hidden = !owesMove() || isReplying;
  byId("pass").hidden = !passing();
  byId("sgf").hidden = !game.rules.sgf;
  byId("undo").disabled = undoPly() < 0 && !history.state?.replaced;
  byId("hint").disabled = !isOpen(position()) || isReplying;
  byId("flip").disabled = game.rules.gravity;
  drawThought();
}

function drawThought() {
  analysis.show(game, ply, mayMove() ? playMove : null);
}

async function save(format) {
  const tag = (name) => (name === HUMAN ? "Player" : name.replaceAll(" ·", ","));
  const [white, black] = [true, false].map((side) =>
    (game.moved(side) ? game.players(side) : [chosenName(side)]).map(tag).join(" and ").slice(0, 200) || "?");
  download(`${game.rules.name}.${format}`, await askText(format, { ...game.path(), white, black }));
}

const actions = {
  first: () => go(game, 0),
  back: () => go(game, ply - 1),
  forward: () => go(game, ply + 1),
  last: () => go(game),
  retry() {
    waits = false;
    branch(game.upTo(ply));
  },
  undo: () => (undoPly() < 0 ? history.back() : branch(game.upTo(undoPly()))),
  flip() {
    flipped = !flipped;
    draw();
  },
  hint() {
    think(false);
    draw();
  },
  "new-game": () => begin(game.source),
  pass: () => passing() && playMove(passing().uci),
  pgn: () => save("pgn"),
  sgf: () => save("sgf"),
};
for (const [id, action] of Object.entries(actions)) {
  byId(id).onclick = () => isOnShow && Promise.resolve(action()).catch(complain);
}
byId("variant").onchange = () => (isOnShow ? begin(settings.source).catch(complain) : settings.showVariant());
byId("typed-form").onsubmit = (event) => {
  event.preventDefault();
  if (isOnShow && byId("typed").value.trim()) playMove(byId("typed").value);
};
