// Where drafts are kept: in the server's workspace, or in this browser if that is closed.

import { ask } from "../api.js";
import { beat, now } from "../pulse.js";
import { inBrowser } from "../storage.js";

export const REMOVED = "removed/"; // begins the name of a draft that was put away
const KEPT_HERE = "azrun-drafts";

export const stem = (name) => name.replace(REMOVED, "");

/** Their texts, by name. */
export const storedDrafts = () => (now.workspace.off ? inBrowser.get(KEPT_HERE) ?? {} : now.workspace.drafts);

function free(wanted) {
  let name = wanted;
  for (let number = 2; Object.hasOwn(storedDrafts(), name); number += 1) name = `${wanted} ${number}`;
  return name;
}

async function change(route, body, here, gone = null) {
  const { off } = now.workspace, answer = off ? here() : await ask(`workspace/${route}`, body);
  const drafts = storedDrafts(), text = answer.toml ?? drafts[gone];
  if (gone !== null) delete drafts[gone];
  drafts[answer.name] = text;
  if (off) inBrowser.set(KEPT_HERE, drafts);
  beat();
  return answer;
}

/** `base` is the text that was edited. If the stored one differs, the answer has a new name. */
export const save = (name, toml, base) =>
  change("save", { name, toml, base }, () => ({ name: [base, toml].includes(storedDrafts()[name]) ? name : free(name), toml }));

/** Drafts that were made while the workspace was closed move into it, once it is open. */
export async function moveIn() {
  const kept = (!now.workspace.off && inBrowser.get(KEPT_HERE)) || {};
  for (const [name, toml] of Object.entries(kept)) {
    const isRemoved = name.startsWith(REMOVED), stored = await save(name, toml, null).catch(() => null);
    if (!stored) continue;
    delete kept[name];
    inBrowser.set(KEPT_HERE, kept);
    if (isRemoved) await rename(stored.name, null).catch(() => {});
  }
}

/** Without `to`, it puts the draft away or brings it back. */
export function rename(name, to) {
  const here = () => {
    if (to !== null && (!to || to.includes("/") || Object.hasOwn(storedDrafts(), to))) throw new Error("Give a name that no other draft has, without a /.");
    return { name: to ?? free(name.startsWith(REMOVED) ? stem(name) : REMOVED + name) };
  };
  return change("rename", { name, to }, here, name);
}
