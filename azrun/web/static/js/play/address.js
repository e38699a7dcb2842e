// The address holds the game with its other lines, so that Back, a reload or a bookmark restores it.

import { Game } from "../game.js";
import { DRAFT, playLink } from "../links.js";
import { inTab } from "../storage.js";

const LATEST = "azrun-game";
const MOST_LINES = 12; // in one address. Earlier ones are in the browser's history
const MOST_PLIES = 2000, LONGEST_MOVE = 40; // that the server takes

let own; // the address that the game on show came from, or was written to
let isSpared = false;

export const claimAddress = () => ([own, isSpared] = [location.hash, false]);

/** Its game cannot be opened now, but may be by another server. So it stays in the history. */
export const spareAddress = () => (isSpared = true);

/** The query of the last game in this tab. */
export const latestQuery = () => new URLSearchParams(inTab.get(LATEST)?.split("?")[1]);

export function sourceIn(query) {
  const variant = query.get("variant"), study = query.get("study") || null;
  if (variant !== DRAFT) return { variant, study };
  return { variant: query.get("draft") ?? "draft", toml: query.get("toml") ?? "" };
}

/** As much of the games as is legal, and a sentence for each thing that was not. */
export async function gamesIn(query, source) {
  const players = query.getAll("player"), notices = [];
  const replay = (fen, words, by) => {
    const moves = words.slice(0, MOST_PLIES).map((it) => it.slice(0, LONGEST_MOVE));
    return Game.open(source, { fen, moves, lenient: true }, [...by].map((it) => players[Number.parseInt(it, 36)]));
  };
  const moves = query.get("moves")?.split(" ").filter(Boolean) ?? [], by = query.get("by") ?? "";
  const game = await replay(query.get("fen"), moves, by).catch(async (error) => {
    const fromStart = await replay(null, moves, by);
    notices.push(`The position in this link cannot be set up: ${error.message}. The game begins at the usual start.`);
    return fromStart;
  });
  if (game.length < moves.length) {
    const kept = `${game.length} of its ${moves.length} moves ${game.length === 1 ? "is" : "are"} kept`;
    notices.push(`“${moves[game.length]}” in this link cannot be played, so only the first ${kept}.`);
  }
  const others = query.getAll("line").slice(0, MOST_LINES).map((it) => it.split(" "));
  const lines = await Promise.all(others.map(([own, ...words]) => replay(game.positions[0].fen, words, own)));
  return { game, lines, notices };
}

/** With `step`, the address before stays in the history. Its `replaced` tells Undo to go back there. */
export function remember(game, lines, fields, step) {
  if (location.hash !== own) return; // Back was pressed, and the page has yet to hear of it
  if (isSpared && !step && !game.length) return;
  const kept = lines.slice(0, MOST_LINES);
  const player = [...new Set([game, ...kept].flatMap((it) => it.movers))].filter(Boolean).slice(0, 36);
  const by = (it) => it.movers.map((name) => (player.includes(name) ? player.indexOf(name).toString(36) : "-")).join("");
  const line = kept.map((it) => [by(it), ...it.path().moves].join(" "));
  const { fen, moves } = game.path();
  const link = playLink(game.source, { ...fields, fen, moves, player, by: by(game) || null, line });
  inTab.set(LATEST, link);
  try {
    if (step || isSpared) history.pushState(step, "", link);
    else history.replaceState(history.state, "", link);
    claimAddress();
  } catch {
    // Browsers limit how often the address may change. The next move brings it up to date.
  }
}
