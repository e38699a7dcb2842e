// The choices beside the board: variant, side, opponent and strength.

import { latestText } from "../design/draft.js";
import { REMOVED, storedDrafts } from "../design/store.js";
import { byId, html, replace, tell, whole } from "../dom.js";
import { DRAFT } from "../links.js";

const NO_NETWORK = "Search without a network";
const STRENGTHS = [0, 4, 8, 16, 32, 64, 100, 200, 400, 800, 1600, 3200, 6400, 12500, 25000, 50000, 100000];

export class Settings {
  #source;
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

  /** As the address has them. */
  get fields() {
    const { side, simulations, checkpoint, search } = this;
    const isUsual = checkpoint === (this.#rules.checkpoints[0]?.key ?? null);
    return { side, simulations, checkpoint: isUsual ? null : checkpoint ?? "", search: search !== "auto" || this.budget.deep_nodes ? search : null };
  }

  /** Takes them from an address. Gives a sentence for each that cannot be had. */
  read(query, library, game) {
    if (!this.#library) this.simulations = library.simulations;
    this.side = query.get("side");
    if (query.has("simulations")) this.simulations = Number(query.get("simulations"));
    // A link that names only simulations means the tree search, however many they are.
    const isMany = this.simulations * library.nodes_per_simulation >= library.deep_from;
    this.search = query.get("search") ?? (query.has("simulations") && isMany ? "mcts" : this.search);
    this.#rules = null;
    this.fill(library, game);
    const wanted = query.get("checkpoint");
    this.checkpoint = wanted;
    if (wanted === null || wanted === byId("checkpoint").value) return [];
    return [`The opponent in this link, “${wanted}”, is gone. ${this.opponent} takes its place.`];
  }

  /** The rules that are chosen in the list. */
  get source() {
    const { value } = byId("variant"), draft = value.slice(DRAFT.length + 1);
    if (value === DRAFT) return this.#source;
    return value.startsWith(DRAFT) ? { variant: draft, toml: latestText(draft) ?? "" } : { variant: value, study: this.#source.study };
  }

  /** Has the list name the rules that are on the board. */
  showVariant() {
    if (this.#source) byId("variant").value = "toml" in this.#source ? DRAFT : this.#source.variant;
  }

  /** Lists what can be played, and the networks that know these rules. */
  fill(library, { source, rules }) {
    const group = (label, options) => options.length > 0 && html("optgroup", { label }, options);
    const named = (names) => names.map((name) => new Option(name, name));
    const isDraft = "toml" in source, others = library.builtin.filter((name) => !library.studied.includes(name));
    const drafts = Object.keys(storedDrafts()).filter((name) => !name.startsWith(REMOVED) && !(isDraft && name === source.variant));
    replace(
      byId("variant"),
      group("Your drafts", [...(isDraft ? [new Option(source.variant, DRAFT)] : []), ...drafts.map((it) => new Option(it, `${DRAFT}/${it}`))]),
      group(`In ${library.study}`, named(library.studied)),
      group("Built in", named([...others.filter((it) => library.shipped.includes(it)), ...others.filter((it) => !library.shipped.includes(it))])),
      group("From Fairy-Stockfish", named(library.engine.filter((name) => !library.studied.includes(name)))),
    );
    if (!isDraft && ![...byId("variant").options].some(({ value }) => value === source.variant)) {
      byId("variant").append(...named([source.variant])); // a link gave another name of one
    }
    this.#source = source;
    this.showVariant();

    // The latest network is followed as it is replaced. Any other choice is kept.
    const before = this.#rules, chosen = byId("checkpoint");
    const kept = before?.digest === rules.digest && chosen.selectedIndex > 0 ? chosen.value : null;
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
