// The Design page: which draft is open, and what can be done with it.

import { ask } from "../api.js";
import { byId, download, fill, html, redraw, tell } from "../dom.js";
import { draftLink, playLink } from "../links.js";
import { addressed, beat, followDraft, now } from "../pulse.js";
import { inBrowser } from "../storage.js";
import { showAnswers } from "./answers.js";
import { Draft } from "./draft.js";
import { Editor } from "./editor.js";
import { askForIni } from "./ini.js";
import { allowOrders, listenForOrders } from "./questions.js";
import { showQueue } from "./queue.js";
import { REMOVED, save, stem, storedDrafts } from "./store.js";

const LATEST = "azrun-latest-draft";
const NEW_NAME = "my-variant";
const NEW_TEXT = `# What differs from the parent.
version = 2
extends = "classical"
`;

const editor = new Editor({ onChange: draw, onIni: (text) => askForIni(text, attempt(create)) });
let draft, isOnShow = false, rescue, savingFault = null;
let stranded = []; // drafts that are not open, and whose latest text could not be stored

followDraft(() => draft?.name);

export async function enter(query) {
  isOnShow = true;
  await (rescue ??= Draft.rescue(saved).then((found) => (stranded = found)));
  await draft?.save().catch((error) => (savingFault = error));
  const stored = storedDrafts(), unsaved = [...stranded, draft].filter((it) => it && !it.isSaved);
  const names = [...unsaved.map((it) => it.name), ...Object.keys(stored)], kept = names.filter((it) => !it.startsWith(REMOVED));
  const wanted = query.get("name"), name = [wanted, draft?.name, inBrowser.get(LATEST), ...kept].find((it) => names.includes(it));
  if (!draft || (name && name !== draft.name)) {
    draft = unsaved.findLast((it) => it.name === name) ?? new Draft(name ?? NEW_NAME, stored[name] ?? NEW_TEXT, Boolean(name), saved);
    draft.save().catch(saved);
  }
  stranded = unsaved.filter((it) => it !== draft);
  draft.follow(stored[draft.name]);
  tell(byId("draft-notice"), wanted && wanted !== name && `There is no draft “${wanted}”.`);
  for (const id of ["name-error", "work-error"]) tell(byId(id), null);
  byId("draft-name").value = stem(draft.name);
  showAddress(wanted);
  draw();
  await Promise.all([editor.open(draft), beat()]);
}

export function leave() {
  isOnShow = false;
  draft?.save().catch(saved);
}

export function refresh(recovered) {
  if (!draft) return;
  if (recovered) draft.save().catch(saved);
  if (draft.follow(storedDrafts()[draft.name]) || recovered) editor.read();
  draw();
}

function saved(error, formerName) {
  savingFault = error;
  showAddress(formerName);
  if (formerName) tell(byId("draft-notice"), `“${formerName}” was changed elsewhere meanwhile, so your edit is kept as “${draft.name}”.`);
  draw();
}

/** Unless the address has moved on to another page or draft than `former`. */
function showAddress(former) {
  if (!draft?.isStored || !location.hash.startsWith("#draft") || ![null, former].includes(addressed().get("name"))) return;
  history.replaceState(null, "", draftLink(draft.name));
  inBrowser.set(LATEST, draft.name);
}

function draw() {
  if (!draft || !isOnShow) return;
  const { folder, off, jobs } = now.workspace, { name } = draft, isRemoved = name.startsWith(REMOVED);
  showDrafts([...new Set([...Object.keys(storedDrafts()), ...stranded.map((it) => it.name), name])].sort());
  if (byId("name-error").hidden) fill(byId("draft-name"), stem(name));
  byId("draft-undo").disabled = !draft.can("undo");
  byId("draft-redo").disabled = !draft.can("redo");
  byId("draft-removed").hidden = !isRemoved;
  byId("bench").inert = byId("draft-name").disabled = byId("draft-remove").disabled = isRemoved;
  byId("draft-play").disabled = !editor.rules;
  const fault = !draft.isSaved && savingFault && `This draft is only in the browser so far. ${savingFault.message}`;
  byId("workspace").textContent = fault || off || `Drafts and results are kept in ${folder}`;
  byId("workspace").className = fault || off ? "notice" : "soft";
  allowOrders(editor.rules && !off);
  showQueue(jobs, working((number) => ask("workspace/stop", { number })));
  showAnswers(jobs.filter((it) => it.draft === name), editor.rules?.digest, {
    again: working(({ order, toml }) => ask("workspace/start", { name: draft.name, toml, order })),
    restore: (text) => changeText(() => draft.change(text)),
  });
}

function showDrafts(names) {
  const options = (isRemoved) => names.filter((it) => it.startsWith(REMOVED) === isRemoved).map((it) => new Option(stem(it), it));
  redraw(byId("drafts"), names, () => [...options(false), options(true).length > 0 && html("optgroup", { label: "Removed" }, options(true))]);
  byId("drafts").value = draft.name;
}

/** Makes a handler that shows its failure. */
function attempt(deed, where = "draft-notice") {
  return async (...given) => {
    if (!draft) return;
    tell(byId(where), null);
    try {
      await deed(...given);
    } catch (error) {
      tell(byId(where), error.message);
    }
    draw();
  };
}

function working(deed) {
  return attempt((...given) => deed(...given).then(beat), "work-error");
}

function changeText(deed) {
  deed();
  draw();
  editor.read();
}

/** A name that is taken gets a number, even for the same text. */
async function create(name, text) {
  await draft.save();
  let free = name;
  for (let number = 2; Object.hasOwn(storedDrafts(), free); number += 1) free = `${name.replace(/ \d+$/, "")} ${number}`;
  const stored = await save(free, text, null);
  if (!draft.isStored) draft = undefined;
  if (location.hash === draftLink(stored.name)) await enter(addressed());
  else location.hash = draftLink(stored.name);
}

async function rename(to) {
  await draft.save(true);
  const former = draft.name;
  await draft.rename(to);
  showAddress(former);
  await Promise.all([editor.read(), beat()]);
}

const actions = {
  "draft-new": () => create(NEW_NAME, NEW_TEXT),
  "draft-copy": () => create(stem(draft.name), draft.text),
  "draft-ini": () => askForIni("", attempt(create)),
  "draft-remove": () => rename(null),
  "draft-restore": () => rename(null),
  "draft-undo": () => changeText(() => draft.step("undo")),
  "draft-redo": () => changeText(() => draft.step("redo")),
  "draft-download": () => download(`${stem(draft.name)}.toml`, draft.text),
  async "draft-play"() {
    await editor.settled();
    await draft.save(true).catch(saved); // the game's address holds the rules
    if (editor.rules) location.hash = playLink({ variant: draft.name, toml: draft.text }, { side: "white" });
  },
};
for (const [id, action] of Object.entries(actions)) byId(id).onclick = attempt(action);
byId("drafts").onchange = ({ target }) => (location.hash = draftLink(target.value));
byId("draft-name").onchange = attempt(({ target }) => rename(target.value.trim().replace(/\.toml$/i, "")), "name-error");

listenForOrders(working(async (order) => {
  await editor.settled();
  await draft.save(true);
  await ask("workspace/start", { name: draft.name, toml: draft.text, order });
  byId("queue").parentNode.scrollIntoView({ block: "nearest" });
}));

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase(), isOwnField = event.target.matches("input:not([type]), textarea:not(#draft-text)");
  if (!isOnShow || isOwnField || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  event.preventDefault();
  byId(key === "y" || event.shiftKey ? "draft-redo" : "draft-undo").click();
});
