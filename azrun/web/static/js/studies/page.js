// The Studies page: the list of them, and how one is doing.

import { ask } from "../api.js";
import { byId, html, redraw } from "../dom.js";
import { playLink, reportLink, studyLink } from "../links.js";
import { now } from "../pulse.js";
import { showDetail } from "./detail.js";
import * as gain from "./gain.js";
import * as recent from "./recent.js";
import { showRuns } from "./runs.js";

const STATES = {
  awaited: ["Waiting", "There is no study in this folder yet. It appears here as soon as one starts."],
  starting: ["Starting", "The study is getting ready. The first time, it compiles for a minute or two."],
  report: ["Finished", "This folder holds a report, and no agents."],
  running: ["Running"],
  reporting: ["Writing the report"],
  stopped: ["Stopped"],
  finished: ["Finished"],
};
const dates = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", hour: "numeric", minute: "numeric" });

let key, run, visit = null, isAsking = false;

export function enter(query) {
  [key, run, visit, isAsking] = [query.get("study"), null, {}, false];
  byId("runs").hidden = byId("run-detail").hidden = true;
  redraw(byId("learn-state"), null, () => []);
  return refresh();
}

export function leave() {
  visit = null;
  recent.stop();
  gain.stop();
}

export async function refresh() {
  if (!visit || isAsking) return;
  const mine = visit, asked = run;
  isAsking = true;
  try {
    const studies = await ask("studies");
    if (mine !== visit) return;
    key ??= studies[0]?.key;
    if (key && !location.hash.includes("study=")) history.replaceState(null, "", studyLink(key));
    showList(studies);
    const study = key == null ? null : await ask("learning", null, { study: key, run });
    if (mine === visit && asked === run) show(study);
  } catch (error) {
    if (mine === visit) redraw(byId("learn-state"), error.message, () => error.message);
  } finally {
    if (mine === visit) isAsking = false;
  }
  if (mine === visit && asked && asked !== run) refresh();
}

function showList(studies) {
  byId("studies").hidden = !studies.length;
  redraw(byId("studies"), [studies, key], () => studies.map((it) =>
    html(
      "a",
      { class: "run", href: studyLink(it.key), "aria-current": it.key === key && "true", title: it.folder },
      html("span", { class: "split" }, html("b", {}, it.name), html("span", { class: "soft" }, it.running ? "running" : it.time && dates.format(1000 * it.time))),
      html("span", { class: "soft clipped" }, it.variants.join(", ")),
    )));
  const list = byId("studies"), current = list.querySelector("[aria-current]");
  if (current && !run) list.scrollTo(current.offsetLeft - 40, current.offsetTop - list.clientHeight / 2);
}

function show(study) {
  if (!study) {
    const invitation = html("a", { href: "#draft" }, "Design a variant and try it");
    return redraw(byId("learn-state"), "none", () => html("span", {}, "There are no studies yet. ", invitation, ", or start the server with one: ", html("code", {}, "azrun serve DIR")));
  }
  showState(study);
  byId("runs").hidden = byId("run-detail").hidden = !study.detail;
  if (!study.detail) return;
  run = study.detail.name; // and it stays, whichever run is at work later
  showRuns(study, (name) => {
    run = name;
    refresh();
  });
  showDetail(study);
  if (now.library.compiling) return;
  gain.follow(key, study.detail);
  recent.offer(key, study.detail, study.runs.find(({ name }) => name === run).stage === "training" && study.running);
}

function showState({ state, runs, reported, go_on: command, detail }) {
  const trained = runs.filter((it) => it.positions >= it.budget).length, [word, advice] = STATES[state];
  const text = advice ?? `${trained} of ${runs.length} ${runs.length === 1 ? "run" : "runs"} trained`;
  redraw(byId("learn-state"), [key, state, text, reported, command, detail?.variant], () => [
    html("b", { class: "state", "data-state": state }, word),
    html("span", {}, text),
    command && html("span", {}, html("span", { class: "soft" }, "To go on: "), html("code", {}, command)),
    html(
      "span",
      { class: "actions" },
      detail && html("a", { class: "button", href: playLink({ variant: detail.variant, study: key }) }, `Play ${detail.variant}`),
      (reported || state === "report") && html("a", { class: "button primary", href: reportLink(key) }, "Read the report"),
    ),
  ]);
}
