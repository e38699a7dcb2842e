// The dialog that turns a section of a Fairy-Stockfish ini into a new draft.

import { ask } from "../api.js";
import { byId, replace, tell } from "../dom.js";

const dialog = byId("ini-dialog"), field = byId("ini-text"), section = byId("ini-section");
let asking, found, onDraft;

/** `done` gets the section's name and its TOML. */
export function askForIni(text, done) {
  [field.value, section.value, onDraft] = [text, "", done];
  dialog.showModal();
  convert();
}

async function convert() {
  byId("ini-take").disabled = true;
  const mine = (asking = field.value.trim() ? ask("ini", { text: field.value, section: section.value || null }) : Promise.resolve({}));
  const answer = await mine.catch((error) => ({ fault: error.message }));
  if (mine !== asking) return;
  found = answer;
  const { sections = [], fault, toml } = found;
  replace(section, sections.map((it) => new Option(it, it, false, it === found.section)));
  section.parentNode.hidden = sections.length < 2;
  tell(byId("ini-error"), fault);
  byId("ini-take").disabled = !toml;
}

field.oninput = section.onchange = convert;
byId("ini-cancel").onclick = () => dialog.close();
byId("ini-take").onclick = () => {
  dialog.close();
  onDraft(found.section, found.toml);
};
