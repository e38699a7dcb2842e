// The parent, the size of the board, and the rules that designers change most. The text has the rest.

import { byId, fill, html, redraw } from "../dom.js";

// A label, and the keys that a tick sets.
const SWITCHES = [
  ["Castling", ["castling"]],
  ["Captured pieces can be dropped", ["drops", "captures_to_hand"]],
  ["Capturing is compulsory", ["must_capture"]],
  ["Own pieces can be captured", ["self_capture"]],
  ["Captures explode", ["explosions"]],
];
// A label, a key, and the words for each value.
const CHOICES = [
  ["The stalemated side", "stalemate", { draw: "draws", "stalemated-side-loses": "loses", "stalemated-side-wins": "wins" }],
  ["The side that repeats", "repetition", { draw: "draws", "repeater-loses": "loses" }],
  ["Back ranks", "shuffle", { none: "as set up", mirrored: "shuffled alike", independent: "shuffled apart" }],
  ["A draw", "draws", { draw: "is a draw", "black-wins": "wins for Black", "white-wins": "wins for White", "leader-wins": "goes by points" }],
];

/** A value that the list does not have is shown all the same. */
function choose(select, words, value) {
  const all = value in words ? words : { [value]: value, ...words };
  redraw(select, all, () => Object.entries(all).map(([it, text]) => new Option(text, it)));
  select.value = value;
}

export class Options {
  #switches;
  #choices;

  constructor(onEdit) {
    const set = (keys, value) => onEdit({ kind: "set", keys: Object.fromEntries(keys.map((it) => [it, value])) });
    this.#switches = SWITCHES.map(([, keys]) => html("input", { type: "checkbox", onchange: ({ target }) => set(keys, target.checked) }));
    this.#choices = CHOICES.map(([, key]) => html("select", { onchange: ({ target }) => set([key], target.value) }));
    byId("options").append(
      ...SWITCHES.map(([label], index) => html("label", { class: "check" }, this.#switches[index], label)),
      ...CHOICES.map(([label], index) => html("label", { class: "field" }, label, this.#choices[index])),
    );
    byId("draft-parent").onchange = ({ target }) => onEdit({ kind: "extend", parent: target.value });
    byId("files").onchange = byId("ranks").onchange = ({ target }) => {
      if (target.reportValidity()) onEdit({ kind: "resize", files: byId("files").valueAsNumber, ranks: byId("ranks").valueAsNumber });
    };
  }

  show(design, builtin) {
    const parents = Object.fromEntries(builtin.map((it) => [it, it]));
    choose(byId("draft-parent"), parents, design ? design.parents.join(" and ") || "nothing" : byId("draft-parent").value);
    if (!design) return;
    fill(byId("files"), design.files);
    fill(byId("ranks"), design.ranks);
    SWITCHES.forEach(([, keys], index) => {
      const values = keys.map((it) => design.keys[it]), box = this.#switches[index];
      box.checked = values.every((it) => it === true);
      box.indeterminate = !box.checked && values.some(Boolean);
    });
    CHOICES.forEach(([, key, words], index) => choose(this.#choices[index], words, design.keys[key]));
  }
}
