// The choices beside the board: variant, side, opponent and strength.

import { byId, html, replace, tell, whole } from "./dom.js";

export const DRAFT = ".draft"; // no variant's name starts with a dot
const NO_NETWORK = "Search without a network";
const STRENGTHS = [0, 4, 8, 16, 32, 64, 100, 200, 400, 800, 1600, 3200, 6400, 12500, 25000, 50000, 100000];

export class Settings {
  #rules;
  #library;

  constructor(onChange) {
    byId("strength").max = STRENGTHS.length - 1;
    byId("strength").oninput = () => this.#describe();
    for (const id of ["side", "checkpoint", "strength", "search"]) {
      byId(id).onchange = () => {
        this.#describe();
        onChange(id);
      };
    }
    this.side = "white";
  }

  get side() {
    return byId("side").querySelector(":checked").value;
  }

  set side(value) {
    for (const input of byId("side").elements) if (input.value === value) input.checked = true;
  }

  get checkpoint() {
    return byId("checkpoint").value || null;
  }

  set checkpoint(key) {
    if ([...byId("checkpoint").options].some(({ value }) => value === key)) byId("checkpoint").value = key;
    this.#describe();
  }

  get simulations() {
    return STRENGTHS[byId("strength").value];
  }

  set simulations(count) {
    if (STRENGTHS.includes(count)) byId("strength").value = STRENGTHS.indexOf(count);
  }

  get search() {
    return byId("search").value;
  }

  set search(name) {
    if ([...byId("search").options].some(({ value }) => value === name)) byId("search").value = name;
  }

  get #canGoDeep() {
    return Boolean(this.#rules?.checkpoints.find(({ key }) => key === this.checkpoint)?.deep);
  }

  /** As the server takes it. A deep search gets the nodes that take as long as the simulations. */
  get budget() {
    const { simulations, search } = this, nodes = simulations * this.#library?.nodes_per_simulation;
    const isDeep = search === "alpha-beta" || (search === "auto" && nodes >= this.#library?.deep_from);
    return isDeep && nodes && this.#canGoDeep ? { deep_nodes: nodes, search: "alpha-beta" } : { simulations };
  }

  get opponent() {
    return this.checkpoint ? `azrun · ${byId("checkpoint").selectedOptions[0].text}` : NO_NETWORK;
  }

  isHuman(white) {
    return this.side === "both" || this.side === (white ? "white" : "black");
  }

  /** Lists what can be played, and the networks that know these rules. */
  fill(library, { source, rules }) {
    const group = (label, names) =>
      names.length > 0 && html("optgroup", { label }, names.map((name) => new Option(name, name)));
    const isDraft = "toml" in source, others = library.builtin.filter((name) => !library.studied.includes(name));
    replace(
      byId("variant"),
      isDraft && new Option(`${rules.name} (your draft)`, DRAFT),
      group("In this study", library.studied),
      group("With the shipped agents", others.filter((name) => library.shipped.includes(name))),
      group("Built in, with an untrained agent", others.filter((name) => !library.shipped.includes(name))),
    );
    byId("variant").value = isDraft ? DRAFT : source.variant;

    // The latest network is followed as it is replaced. Any other choice is kept.
    const before = this.#rules, chosen = byId("checkpoint");
    const kept = before?.name === rules.name && chosen.selectedIndex > 0 ? chosen.value : null;
    this.#rules = rules;
    this.#library = library;
    replace(chosen, rules.checkpoints.map(({ key, label }) => new Option(label, key)), new Option(NO_NETWORK, ""));
    this.checkpoint = kept;
  }

  #describe() {
    const count = this.simulations, network = this.checkpoint;
    const nodes = this.budget.deep_nodes, unit = nodes ? "deep nodes" : network ? "simulations" : "playouts";
    const text = count ? `${whole(nodes ?? count)} ${unit}` : network ? "Instinct alone" : "Random moves";
    byId("search-field").hidden = !this.#canGoDeep;
    byId("strength-text").textContent = byId("strength").ariaValueText = text;
    const untrained = "No agent has been trained on these rules. This one knows many other games, and goes by what these have in common with them.";
    tell(byId("notice"), this.#rules?.refusal ?? (network === "carried" ? untrained : null));
  }
}
