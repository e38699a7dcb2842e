// Every run of a study, with how far it is.

import { byId, duration, html, replace } from "../dom.js";

export const timeLeft = (run, running) => (running && run.seconds_left !== null ? duration(run.seconds_left) : null);

/** The buttons stay, and so keep the focus. Only what they hold is replaced. */
export function showRuns({ runs, running, detail }, choose) {
  const list = byId("runs");
  if (list.children.length !== runs.length) replace(list, runs.map(() => html("button", { class: "run" })));
  runs.forEach((run, index) => {
    const share = run.stage === "measuring" ? run.measured : run.budget ? run.positions / run.budget : 1;
    const isMidway = ["training", "measuring"].includes(run.stage), left = timeLeft(run, running);
    const figure = `${Math.floor(100 * share)}%`; // never 100% before it is
    const stage = !isMidway ? run.stage : running ? `${run.stage} ${figure}` : `stopped at ${figure} of ${run.stage}`;
    const button = list.children[index];
    button.ariaPressed = run.name === detail.name;
    button.dataset.stage = isMidway && !running ? "stopped" : run.stage;
    button.onclick = () => choose(run.name);
    replace(
      button,
      html("span", { class: "split" }, html("b", {}, run.name), html("span", { class: "soft" }, stage)),
      html("progress", { value: share, "aria-hidden": "true" }),
      left && html("span", { class: "soft" }, `${left} left`),
      run.failure && html("span", { class: "error" }, run.failure),
    );
  });
  if (list.dataset.shown === detail.name) return;
  list.dataset.shown = detail.name;
  const { offsetLeft, offsetTop } = list.querySelector('[aria-pressed="true"]');
  if (!list.contains(document.activeElement)) list.scrollTo(offsetLeft - 40, offsetTop - list.clientHeight / 2);
}
