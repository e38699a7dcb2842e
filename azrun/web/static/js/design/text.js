// The draft's TOML, with line numbers.

import { byId, html, redraw } from "../dom.js";

const BURST_MILLISECONDS = 1000; // letters typed closer together are undone together
const INI_HEADER = /^\s*\[[\w -]+:[\w -]+\]/m;

export class Text {
  #area = byId("draft-text");
  #faultyLine;
  #typed = 0;

  constructor({ onType, onIni }) {
    let replaces = false;
    this.#area.addEventListener("beforeinput", () => (replaces = this.#area.selectionStart !== this.#area.selectionEnd));
    this.#area.oninput = ({ inputType }) => {
      const isLetter = !replaces && ["insertText", "deleteContentBackward"].includes(inputType);
      onType(this.#area.value, isLetter && Date.now() - this.#typed < BURST_MILLISECONDS);
      this.#typed = Date.now();
      this.mark(this.#faultyLine);
    };
    this.#area.onscroll = () => (byId("draft-lines").scrollTop = this.#area.scrollTop);
    this.#area.onpaste = (event) => {
      const pasted = event.clipboardData.getData("text");
      if (!INI_HEADER.test(pasted)) return;
      event.preventDefault();
      onIni(pasted);
    };
  }

  /** The caret goes to where the text has changed. */
  show(text) {
    const before = this.#area.value;
    if (text === before) return;
    let end = 0;
    while (end < Math.min(text.length, before.length) && text.at(-1 - end) === before.at(-1 - end)) end += 1;
    this.#area.value = text;
    if (document.activeElement === this.#area) this.#area.setSelectionRange(text.length - end, text.length - end);
    this.#typed = 0;
    this.mark(null);
  }

  mark(faultyLine) {
    this.#faultyLine = faultyLine;
    const { length } = this.#area.value.split("\n");
    redraw(byId("draft-lines"), [length, faultyLine], () =>
      Array.from({ length }, (_, index) => html("div", { class: index + 1 === faultyLine && "faulty" }, `${index + 1}`)));
    this.#area.onscroll();
  }
}
