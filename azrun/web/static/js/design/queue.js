// The jobs that are running or waiting, whichever draft they are for.

import { byId, duration, html, percent } from "../dom.js";

const DEEDS = { try: "Trying", value: "Valuing the pieces of", sweep: "Sweeping", solve: "Solving" };

function row(job, stop) {
  return html(
    "div",
    { class: "job", "data-job": job.number },
    html("b"),
    html("button", { class: "plain", onclick: () => stop(job.number) }, "Stop"),
    html("progress"),
    html("p", { class: "split soft" }, html("span"), html("span", { class: "left" })),
  );
}

/** A job's row stays, so that its button can be pressed while its figures change. */
export function showQueue(jobs, stop) {
  const root = byId("queue"), pending = jobs.filter(({ ahead }) => ahead !== null);
  const rows = new Map([...root.children].map((it) => [Number(it.dataset.job), it]));
  for (const [number, node] of rows) if (!pending.some((it) => it.number === number)) node.remove();
  for (const job of pending) {
    const [title, , bar, { children: [doing, left] }] = (rows.get(job.number) ?? root.appendChild(row(job, stop))).children;
    const { text, share, seconds_left: seconds } = job.progress;
    title.textContent = `${DEEDS[job.order.kind]} ${job.draft}`;
    bar.hidden = job.ahead > 0;
    if (share == null) bar.removeAttribute("value");
    else bar.value = share;
    doing.textContent = job.ahead ? `Waiting for ${job.ahead === 1 ? "one job" : `${job.ahead} jobs`}.` : text ?? "Getting ready.";
    left.textContent = [share != null && percent(share), seconds === 0 ? "longer than planned" : seconds && `about ${duration(seconds)} left`].filter(Boolean).join(" · ");
  }
  root.hidden = !pending.length;
}
