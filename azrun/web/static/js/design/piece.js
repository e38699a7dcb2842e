// One kind of piece: its moves on a grid, and what else it is.

import { pieceImage } from "../board/board.js";
import { byId, fill, html, replace } from "../dom.js";

const RADIUS = 3;
const OFFSETS = Array.from({ length: 2 * RADIUS + 1 }, (_, index) => index - RADIUS);

function spoken([x, y], mark) {
  const place = [y && `${Math.abs(y)} ${y > 0 ? "forward" : "back"}`, x && `${Math.abs(x)} ${x > 0 ? "right" : "left"}`];
  const deeds = mark && [mark.moves && "moves", mark.captures && "captures"].filter(Boolean).join(" and ");
  return place.filter(Boolean).join(", ") + (mark ? `: ${deeds}${mark.special ? ", on a condition" : ""}` : "");
}

export class PieceEditor {
  #design;
  #name;
  #side = 0;

  constructor(onEdit) {
    const edit = (kind, fields) => onEdit({ kind, piece: this.#name, ...fields });
    const brush = () => ({
      slides: byId("stride").querySelector(":checked").value === "slide",
      mode: byId("mode").value,
      symmetry: byId("symmetry").value,
    });
    replace(byId("grid"), OFFSETS.toReversed().flatMap((y) => OFFSETS.map((x) => {
      const onclick = () => edit("draw", { side: this.#side, square: [x, y], ...brush() });
      return x || y ? html("button", { "data-offset": [x, y], onclick }, html("i")) : html("span", { id: "grid-piece" });
    })));
    byId("betza").onchange = ({ target }) => edit("moves", { side: this.#side, moves: target.value });
    byId("royal").onchange = ({ target }) => onEdit({ kind: "set", keys: { [`pieces.${this.#name}.royal`]: target.checked } });
    byId("promotion").onchange = ({ target }) => edit("promote", { offered: target.checked });
    byId("remove-piece").onclick = () => edit("remove");
    byId("add-form").onsubmit = async (event) => {
      event.preventDefault();
      const field = byId("new-piece"), piece = field.value.trim().replace(/\s+/g, "-");
      if (!piece) return field.focus();
      if (!(await onEdit({ kind: "add", piece }))) return;
      [field.value, this.#name, this.#side] = ["", piece, 0];
      this.show(this.#design);
    };
  }

  choose(symbol) {
    const plain = symbol.replace("~", ""), kind = this.#design.kinds.find(({ symbols }) => symbols.includes(plain));
    [this.#name, this.#side] = [kind.name, kind.symbols.indexOf(plain)];
    this.show(this.#design);
  }

  show(design) {
    const { kinds } = (this.#design = design), side = this.#side;
    const kind = kinds.find(({ name }) => name === this.#name) ?? kinds.findLast(({ isOwn }) => isOwn) ?? kinds.find(({ name }) => name === "knight") ?? kinds[0];
    this.#name = kind.name;
    byId("piece-name").textContent = `How ${kind.differs ? ["White’s", "Black’s"][side] : "the"} ${kind.name} moves`;
    replace(byId("grid-piece"), pieceImage(design, kind.symbols[side]));
    for (const cell of byId("grid").querySelectorAll("button")) {
      const square = cell.dataset.offset.split(",").map(Number);
      const mark = kind.marks[side].find((it) => `${it.square}` === `${square}`);
      cell.className = ["moves", "captures", "slides", "special"].filter((it) => mark?.[it]).join(" ");
      cell.style.setProperty("--turn", `${Math.atan2(...square)}rad`);
      cell.ariaLabel = cell.title = spoken(square, mark);
    }
    fill(byId("betza"), kind.moves[side]);
    byId("royal").checked = kind.royal[side];
    byId("promotion").checked = kind.promotion;
    byId("promotion").parentNode.hidden = kind.promotion === null;
    byId("more-moves").hidden = !kind.hasMore;
  }
}
