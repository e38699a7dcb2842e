// The draft that is open: its text, the steps to undo, and saving it.

import { inBrowser, inTab } from "../storage.js";
import { moveIn, rename, save, storedDrafts } from "./store.js";

const SAVING_PAUSE = 300; // milliseconds
const MOST_STEPS = 100;
const UNSAVED = "azrun-unsaved:"; // until the store has a text, the browser does
const FIRST_RELEASE = "azrun-draft-1";

/** A draft's text, even if it could not be stored yet. */
export function latestText(name) {
  const unsaved = inBrowser.keys().filter((it) => it.startsWith(UNSAVED)).map(inBrowser.get);
  return unsaved.find((it) => it?.variant === name)?.toml ?? storedDrafts()[name];
}

export class Draft {
  #base; // as the store has it
  #saved; // as it was sent there
  #key = UNSAVED + Math.random();
  #saving = Promise.resolve();
  #timer;
  #steps;

  /** `onSaved` gets any error, and the old name if a conflict has given the draft a new one. */
  constructor(name, text, isStored, onSaved) {
    Object.assign(this, { name, text, onSaved });
    [this.#base, this.#saved] = [isStored ? text : null, text];
    this.#steps = inTab.get(this.#stepsKey) ?? { undo: [], redo: [] };
  }

  /** Stores whatever a page that has gone could not. Gives the drafts that still cannot be. */
  static async rescue(onSaved) {
    await moveIn();
    const stranded = [];
    for (const key of inBrowser.keys().filter((it) => it.startsWith(UNSAVED) || it === FIRST_RELEASE)) {
      const { variant, toml, base = null } = inBrowser.get(key) ?? {};
      const name = variant || "my-variant";
      if (typeof toml !== "string" || (await save(name, toml, base).catch(() => false))) {
        inBrowser.remove(key);
        continue;
      }
      const draft = new Draft(name, base, base !== null, onSaved);
      [draft.#key, draft.text] = [key, toml];
      stranded.push(draft);
    }
    return stranded;
  }

  get #stepsKey() {
    return `azrun-steps:${this.name}`;
  }

  get isSaved() {
    return this.text === this.#saved;
  }

  get isStored() {
    return this.#base !== null;
  }

  can(direction) {
    return this.#steps[direction].length > 0;
  }

  /** Unless it `continues` the change before, Undo stops here. */
  change(text, continues = false) {
    if (text === this.text) return;
    const undo = continues && this.can("undo") ? this.#steps.undo : [...this.#steps.undo, this.text];
    this.#steps = { undo: undo.slice(-MOST_STEPS), redo: [] };
    this.#take(text);
  }

  step(direction) {
    if (!this.can(direction)) return;
    this.#steps[direction === "undo" ? "redo" : "undo"].push(this.text);
    this.#take(this.#steps[direction].pop());
  }

  /** Takes up an edit from another tab or program. Gives whether there was one. */
  follow(stored) {
    if (stored === undefined || stored === this.#base || !this.isSaved || !this.isStored) return false;
    this.#base = this.#saved = stored;
    this.change(stored);
    return true;
  }

  /** A new draft is stored only once it is edited, unless that is `forced`. */
  save(forced = false) {
    return this.#inTurn(async () => {
      const { name, text } = this, wasStored = this.isStored;
      if (this.isSaved && (wasStored || !forced)) return inBrowser.remove(this.#key);
      const stored = await save(name, text, this.#base);
      [this.name, this.#base, this.#saved] = [stored.name, stored.toml, text];
      this.#keep();
      this.onSaved(null, wasStored && stored.name !== name ? name : null);
    });
  }

  async rename(to) {
    await this.#inTurn(async () => {
      inTab.remove(this.#stepsKey);
      this.name = (await rename(this.name, to)).name;
    }).finally(() => this.#keep());
  }

  #inTurn(deed) {
    return (this.#saving = this.#saving.catch(() => {}).then(deed));
  }

  #take(text) {
    this.text = text;
    this.#keep();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save().catch(this.onSaved), SAVING_PAUSE);
  }

  #keep() {
    if (this.isSaved) inBrowser.remove(this.#key);
    else inBrowser.set(this.#key, { variant: this.name, toml: this.text, base: this.#base });
    inTab.set(this.#stepsKey, this.#steps);
  }
}
