// Dragging a piece with a mouse or a finger. A short press stays a click.

const DRAG_PIXELS = 6;

export class Drag {
  #drag;
  #justDropped = false;

  /**
   * `canLift` and `onLift` get the button that holds the piece. `onDrop` also gets the element
   * under the pointer, or null outside `root`.
   */
  constructor(root, { canLift, onLift, onDrop }) {
    Object.assign(this, { root, canLift, onLift, onDrop });
    root.addEventListener("pointerdown", (event) => this.#press(event));
    root.addEventListener("click", (event) => this.#justDropped && event.stopImmediatePropagation(), true);
    addEventListener("pointermove", (event) => this.#pull(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.end());
  }

  end() {
    this.#drag?.ghost?.remove();
    this.#drag?.piece.classList.remove("lifted");
    this.#drag = undefined;
  }

  #press(event) {
    this.#justDropped = false;
    const holder = event.target.closest("button"), piece = holder?.querySelector(".piece");
    if (event.button || !event.isPrimary || !piece || !this.canLift(holder)) return;
    this.#drag = { holder, piece, x: event.clientX, y: event.clientY };
  }

  #pull({ clientX, clientY }) {
    const drag = this.#drag;
    if (!drag || (!drag.ghost && Math.hypot(clientX - drag.x, clientY - drag.y) < DRAG_PIXELS)) return;
    if (!drag.ghost) {
      drag.ghost = document.body.appendChild(drag.piece.cloneNode(true));
      drag.ghost.classList.add("ghost");
      drag.ghost.style.width = `${this.root.querySelector(".square").offsetWidth}px`;
      drag.piece.classList.add("lifted");
      this.onLift?.(drag.holder);
    }
    drag.ghost.style.transform = `translate(calc(${clientX}px - 50%), calc(${clientY}px - 50%))`;
  }

  #release({ clientX, clientY }) {
    const { ghost, holder } = this.#drag ?? {};
    this.end();
    if (!ghost) return;
    this.#justDropped = true;
    setTimeout(() => (this.#justDropped = false));
    const under = document.elementFromPoint(clientX, clientY);
    this.onDrop(holder, this.root.contains(under) ? under : null);
  }
}
