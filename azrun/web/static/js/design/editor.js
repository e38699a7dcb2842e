// Keeps the text, the board, the piece and the English in step. The server reads and edits the text.

import { showRules } from "../about.js";
import { ask } from "../api.js";
import { byId, html, replace, sleep, tell } from "../dom.js";
import { now } from "../pulse.js";
import { Options } from "./options.js";
import { PieceEditor } from "./piece.js";
import { Setup } from "./setup.js";
import { stem } from "./store.js";
import { Text } from "./text.js";

const TYPING_PAUSE = 200; // milliseconds
const CHECKING_PAUSE = 400; // since the warnings take some random games

export class Editor {
  rules = null; // of the text as it is, or null if that has a fault or has not been read yet
  #draft;
  #design;
  #isNew;
  #isUndrawn; // the board and the grid are still another draft's
  #timer;
  #reading;
  #editing = Promise.resolve();
  #text;
  #options = new Options((edit) => this.#edit(edit));
  #piece = new PieceEditor((edit) => this.#edit(edit));
  #setup = new Setup({
    onPlace: (squares) => this.#edit({ kind: "place", squares }),
    onChoose: (symbol) => this.#piece.choose(symbol),
  });

  constructor({ onChange, onIni }) {
    this.onChange = onChange;
    const onType = (text, continues) => {
      this.#draft?.change(text, continues);
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.read(), TYPING_PAUSE);
      onChange();
    };
    this.#text = new Text({ onType, onIni });
  }

  open(draft) {
    [this.#draft, this.#isNew, this.#isUndrawn, this.rules] = [draft, true, true, null];
    return this.read();
  }

  /** Once every edit that was asked for is in the text. */
  async settled() {
    await this.#editing;
    await this.read();
  }

  async read() {
    clearTimeout(this.#timer);
    const { name, text } = this.#draft;
    this.#text.show(text);
    const mine = (this.#reading = ask("design", { name: stem(name), toml: text }));
    const answer = await mine.catch((error) => ({ error: error.message }));
    if (mine === this.#reading) this.#show(answer);
  }

  /** One after another, each on the text that the last has left. Gives whether it was made. */
  #edit(edit) {
    const draft = this.#draft;
    const apply = async () => {
      const before = draft.text;
      try {
        const answer = await ask("design", { name: stem(draft.name), toml: before, edit });
        if (draft.text !== before) return apply(); // it was typed in meanwhile
        draft.change(answer.toml);
        if (draft !== this.#draft) return false;
        this.#reading = null;
        this.#isNew ||= edit.kind === "extend";
        this.#text.show(draft.text);
        this.#show(answer);
        return true;
      } catch (error) {
        document.activeElement?.blur();
        this.#draw();
        tell(byId("edit-error"), `That was not changed: ${error.message.replace(/^.*?\.toml(, line \d+)?: /, "")}`);
        return false;
      }
    };
    return (this.#editing = this.#editing.then(apply));
  }

  #show({ design, rules = null, error, line }) {
    [this.#design, this.rules] = [design, rules];
    tell(byId("draft-error"), error);
    tell(byId("edit-error"), null);
    this.#text.mark(line);
    this.#isUndrawn &&= !design;
    for (const node of document.querySelectorAll("#draft .visual")) {
      node.inert = !design;
      node.style.visibility = this.#isUndrawn ? "hidden" : "";
    }
    if (this.#isUndrawn) byId("draft-parent").value = "";
    byId("english").hidden = byId("draft-command").parentNode.hidden = !rules;
    this.#draw();
    if (rules) showRules(byId("draft-about"), { ...rules, legend: [] });
    byId("draft-command").textContent = rules?.command ?? "";
    this.#warn(rules);
    this.onChange();
  }

  #draw() {
    this.#options.show(this.#design, [...now.library.builtin, ...now.library.engine]);
    if (!this.#design) return;
    this.#setup.show(this.#design, this.rules?.goals ?? [], this.#isNew);
    this.#piece.show(this.#design);
    this.#isNew = false;
  }

  async #warn(rules) {
    const list = byId("warnings"), { name, text } = this.#draft;
    list.ariaBusy = Boolean(rules);
    if (!rules) return replace(list);
    await sleep(CHECKING_PAUSE);
    if (rules !== this.rules) return;
    const warnings = await ask("warnings", { name: stem(name), toml: text }).catch((error) => [error.message]);
    if (rules !== this.rules) return;
    replace(list, warnings.map((it) => html("li", { class: "notice" }, it)));
    list.ariaBusy = false;
  }
}
