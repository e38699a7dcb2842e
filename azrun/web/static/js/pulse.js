// Asks the server again and again how things stand, and tells those who listen.

import { ask } from "./api.js";
import { sleep } from "./dom.js";

const BUSY_MILLISECONDS = 1000, IDLE_MILLISECONDS = 3000;

/** The latest answers. `fault` is the error, if there were none. */
export const now = { library: null, workspace: null, draft: null, fault: null };
const listeners = [];
let draftName = () => null, asked = 0;

export const listen = (listener) => listeners.push(listener);
export const followDraft = (name) => (draftName = name);
export const addressed = () => new URLSearchParams(location.hash.split("?")[1]);

/** In place of a study that is gone or damaged, the given one's, with the `cause`. */
export const libraryOf = (study) =>
  ask("library", null, { study }).catch(async (error) => {
    if (error.offline || !study) throw error;
    return { ...(await ask("library")), cause: error.message };
  });

/** Answers that are still on their way are dropped: they may be from before a change. */
export async function beat() {
  const mine = ++asked, draft = draftName();
  const questions = [libraryOf(addressed().get("study")), ask("workspace", null, { draft })];
  const found = await Promise.all(questions).then(
    ([library, workspace]) => ({ library, workspace, draft, fault: null }),
    (fault) => ({ fault }),
  );
  if (mine === asked) announce(found);
}

function announce(found) {
  const wasDown = now.fault?.offline;
  Object.assign(now, found);
  for (const listener of listeners) listener({ recovered: Boolean(wasDown) && !now.fault });
}

export async function keepBeating() {
  addEventListener("unanswered", ({ detail }) => announce({ fault: detail }));
  document.addEventListener("visibilitychange", () => document.hidden || beat());
  for (;;) {
    const isBusy = now.fault || now.library?.compiling || now.workspace?.jobs.some(({ ahead }) => ahead !== null);
    await sleep(isBusy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
    if (!document.hidden) await beat();
  }
}
