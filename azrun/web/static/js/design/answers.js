// What a draft's jobs found: the latest answer to each question, and the history of revisions.

import { byId, html, redraw, whole } from "../dom.js";
import { playLink, reportLink, studyLink } from "../links.js";

const TITLES = { try: "The answer", value: "What the pieces are worth", sweep: "The sweep", solve: "The proof" };
const NOUNS = { try: "try", value: "valuation", sweep: "sweep", solve: "proof" };

const list = (items, attributes = {}) => items.length > 0 && html("ul", attributes, items.map((it) => html("li", {}, it)));
const sourceOf = ({ name, toml }) => ({ variant: name, toml });

/** `digest` is that of the rules in the editor. `deeds` are `again(job)` and `restore(text)`. */
export function showAnswers(jobs, digest, deeds) {
  const past = jobs.filter(({ ahead }) => ahead === null), key = [past, digest, jobs.length];
  const unfinished = Object.keys(TITLES).map((kind) => jobs.findLast(({ order }) => order.kind === kind))
    .filter((job) => ["stopped", "failed"].includes(job?.state));
  const done = past.filter(({ state }) => state === "done"), tries = done.filter(({ order }) => order.kind === "try");
  const question = ({ order }) => (order.kind === "try" ? "try" : JSON.stringify({ ...order, minutes: 0 }));
  const latest = done.filter((job) => job === done.findLast((it) => question(it) === question(job))).toReversed();
  redraw(byId("answers"), key, () => [unfinished.map((job) => interruption(job, deeds)), latest[0] && answer(latest[0], digest)]);
  redraw(byId("earlier"), key, () => [tries.length > 0 && history(tries, digest, deeds), latest.slice(1).map((job) => answer(job, digest))]);
}

function interruption(job, { again }) {
  const { state, order, result } = job, isStopped = state === "stopped";
  const text = isStopped ? `The ${NOUNS[order.kind]} was stopped.` : `The ${NOUNS[order.kind]} failed. ${result.error}`;
  const label = isStopped && job.study ? "Go on" : "Start again";
  return html("p", { class: `split ${isStopped ? "notice" : "error"}` }, html("span", {}, text), html("button", { class: "link", onclick: () => again(job) }, label));
}

function answer(job, digest) {
  const { answer: [first, ...rest], advice, notes = [], warnings, table, game, revision } = job.result, caveats = [...notes, ...warnings];
  const subject = job.digest === digest ? revision : `${revision ? `${revision}, not` : "not for"} the rules as they are now`;
  return html(
    "section",
    { class: "card answer", "data-kind": job.order.kind },
    html("div", { class: "split" }, html("h2", {}, TITLES[job.order.kind]), html("span", { class: job.digest === digest ? "soft" : "outdated" }, subject)),
    html("p", { class: "lead" }, first),
    rest.map((it) => html("p", {}, it)),
    advice && html("p", { class: "soft" }, advice),
    table?.length > 1 && grid(table[0], table.slice(1).map((row) => html("tr", {}, row.map(cell)))),
    caveats.length > 0 && html("details", {}, html("summary", {}, "Notes"), list(caveats)),
    html(
      "p",
      { class: "links" },
      job.study && [html("a", { href: reportLink(job.study) }, "Read the report"), html("a", { href: studyLink(job.study) }, "Watch it learn")],
      game && html("a", { href: playLink(sourceOf(job), { ...game, side: "both", ply: 0 }) }, "Open on the board"),
    ),
  );
}

const grid = (columns, rows) =>
  html("div", { class: "scrolls" }, html("table", {}, html("thead", {}, html("tr", {}, columns.map((it) => html("th", {}, it)))), html("tbody", {}, rows)));

/** An interval in brackets goes below its figure. */
function cell(text) {
  const [, figure = text, interval] = text.match(/^(.*) \((.* to .*)\)$/) ?? [];
  return html("td", {}, figure, interval && html("small", {}, interval));
}

function share([estimate, low, high]) {
  const interval = low !== null && high !== null && html("small", {}, `${low} to ${high}`.replaceAll("%", ""));
  return html("td", {}, estimate ?? "–", interval);
}

/** A later try adds games to the revision before it, so the latest figures count. */
function history(tries, digest, { restore }) {
  const figures = Object.assign({}, ...tries.map(({ result }) => result.figures)), { baseline } = tries.at(-1).result;
  const firsts = tries.filter((job) => job === tries.find(({ result }) => result.revision === job.result.revision));
  const row = (name) => name in figures && html("tr", {}, html("th", {}, name), share(figures[name].white), share(figures[name].draws), html("td", {}, whole(figures[name].games)));
  const rows = firsts.toReversed().flatMap((first) => {
    const { revision, since, changes } = first.result, job = tries.findLast(({ result }) => result.revision === revision);
    const links = html(
      "p",
      { class: "links" },
      html("a", { href: playLink(sourceOf(job)) }, "Play"),
      job.digest !== digest && html("button", { class: "link", onclick: () => restore(job.toml) }, "Go back to these rules"),
    );
    return [row(revision), html("tr", { class: "edit" }, html("td", { colspan: 4 }, since && changes.length > 0 && html("p", {}, `Compared with ${since}:`), list(changes), links))];
  });
  return html("section", { class: "card answer", id: "history" }, html("h2", {}, "Revisions"), grid(["", "White scores", "Draws", "Games"], [...rows, row(baseline)]));
}
