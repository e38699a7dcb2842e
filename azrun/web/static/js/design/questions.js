// The buttons that start work. Each makes an order: a command with its options.

import { byId } from "../dom.js";

const lines = (text) => text.split("\n").map((it) => it.trim()).filter(Boolean);

const ORDERS = {
  try: () => ({}),
  value: () => ({ pieces: byId("value-pieces").value.split(/[\s,]+/).filter(Boolean), armies: byId("value-armies").checked }),
  sweep: () => ({ settings: lines(byId("sweep-settings").value), all_starts: byId("sweep-starts").checked }),
  solve: () => ({ material: byId("solve-material").value.trim() || null }),
};

export function listenForOrders(start) {
  for (const [kind, options] of Object.entries(ORDERS)) {
    byId(`${kind}-form`).onsubmit = (event) => {
      event.preventDefault();
      start({ kind, minutes: Number(byId("minutes").value), ...options() });
    };
  }
}

export function allowOrders(isAllowed) {
  for (const kind of Object.keys(ORDERS)) byId(`${kind}-start`).disabled = !isAllowed;
}
