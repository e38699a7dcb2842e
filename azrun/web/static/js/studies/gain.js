// Whether a run learned: the server plays it against its own start, a few games at a time.

import { ask } from "../api.js";
import { byId, percent } from "../dom.js";
import { Chart } from "./chart.js";

let chart, following = null;

export const stop = () => (following = null);

/** Called at each refresh. It starts again only for another run, or a new checkpoint. */
export async function follow(study, { name, checkpoints, span: [start, end] }) {
  const subject = JSON.stringify([study, name, checkpoints]);
  if (subject === following?.subject) return;
  chart ??= new Chart(byId("chart-gain"), "Score", "--green", { shares: true, intervals: true });
  if (following?.name !== name) show([], end - start, "Playing it against its own start…");
  const mine = (following = { subject, name });
  try {
    for (let points = []; mine === following; ) {
      if (document.hidden) return stop();
      ({ points } = await ask("gains", { study, run: name }));
      if (mine === following) show(points, end - start, verdict(points.at(-1)));
      if (points.every(({ done }) => done)) return;
    }
  } catch (error) {
    if (mine !== following) return;
    show([], end - start, error.message);
    if (error.offline) stop();
  }
}

function verdict(latest) {
  if (!latest) return "It has saved no network yet that could play its start.";
  if (!latest.done) return `Playing it against its own start: ${latest.games} games so far…`;
  const [score, low, high] = latest.score;
  const answer = low > 0.5 ? "It learned" : high < 0.5 ? "It got weaker" : "No gain can be seen";
  return `${answer}: it scores ${percent(score)} against its own start (${percent(low)} to ${percent(high)}, in ${latest.games} games).`;
}

function show(points, budget, text) {
  const played = [{ positions: 0, score: [0.5, 0.5, 0.5] }, ...points.filter(({ done }) => done)];
  byId("gain").textContent = text;
  chart.show(budget, played.map(({ positions }) => positions), [0, 1, 2].map((it) => played.map(({ score }) => score[it])), "");
}
