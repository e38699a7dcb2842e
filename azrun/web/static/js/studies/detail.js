// One run's figures and curves. Positions count from where the run began.

import { byId, html, percent, replace, whole } from "../dom.js";
import { Chart } from "./chart.js";
import { timeLeft } from "./runs.js";

const OPPONENTS = { random: "random moves", greedy: "greedy captures", rollout: "a search by random playouts" };
let charts;

export function showDetail({ runs, running, detail }) {
  const run = runs.find(({ name }) => name === detail.name), { curves, span: [start, end] } = detail;
  byId("run-name").textContent = run.name;
  const figures = [
    ["Games of self-play", whole(curves.games.at(-1) ?? 0)],
    [`Positions, of ${whole(run.budget)}`, whole(run.positions)],
    ["Positions a second", run.positions_a_second === null ? "–" : whole(run.positions_a_second)],
    [run.stage === "measuring" ? "Left to measure" : "Left to train", timeLeft(run, running) ?? "–"],
  ];
  replace(byId("figures"), figures.map(([label, value]) => html("div", {}, html("dt", {}, label), html("dd", {}, value))));

  const scores = Object.entries(run.scores).map(([name, score]) => `${percent(score)} against ${OPPONENTS[name]}`);
  byId("fixed-scores").textContent = scores.length ? `As a check, it scores ${scores.join(", ")}.` : "";

  charts ??= {
    draw_rate: new Chart(byId("chart-draws"), "Draws", "--violet", { shares: true }),
    policy_loss: new Chart(byId("chart-policy"), "Loss", "--amber"),
    value_loss: new Chart(byId("chart-value"), "Loss", "--blue"),
  };
  const why = curves.positions.length ? "This run did not log it." : "No generation has ended yet.";
  for (const [key, chart] of Object.entries(charts)) {
    chart.show(end - start, curves.positions.map((it) => it - start), [curves[key]], why);
  }
}
