// The keys of the Play page, and its field for a position.

import { byId, tell } from "../dom.js";

const KEYS = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last", u: "undo", f: "flip", h: "hint" };

// ← and → step through the game even where a side or a list has the focus. ↑ and ↓ choose there.
addEventListener("keydown", (event) => {
  const { key, target } = event, modified = event.ctrlKey || event.metaKey || event.altKey;
  const isTyping = target.matches("input:not([type='radio'])") || (target.matches("select") && key.length === 1);
  if (byId("play").hidden || modified || isTyping) return;
  if (key === "/") byId("typed").focus();
  else if (key in KEYS) byId(KEYS[key]).click();
  else return;
  event.preventDefault();
});
byId("strength").onpointerup = (event) => setTimeout(() => event.target.blur());

/** It follows the board, except while the user is at it. */
export class FenField {
  #field = byId("fen");
  #current = "";
  #isEdited = false;

  /** `onSet` gets a new FEN, or null for the start. */
  constructor(onSet) {
    this.#field.oninput = () => (this.#isEdited = true);
    this.#field.onblur = () => this.follow(this.#current);
    this.#field.onkeydown = ({ key }) => void (key === "Escape" && this.reset());
    byId("fen-form").onsubmit = (event) => {
      event.preventDefault();
      const fen = this.#field.value.trim();
      if (!this.#isEdited || fen === this.#current) return this.reset();
      onSet(fen || null).catch((error) => tell(byId("fen-error"), error.message));
    };
  }

  follow(fen) {
    this.#current = fen;
    if (!this.#isEdited && document.activeElement !== this.#field) this.#field.value = fen;
  }

  reset() {
    [this.#field.value, this.#isEdited] = [this.#current, false];
    tell(byId("fen-error"), null);
  }
}
