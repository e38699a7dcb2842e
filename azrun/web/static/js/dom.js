// Making elements. Children that are strings become text, never markup.

export const byId = (id) => document.getElementById(id);

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...present(children));
  return node;
}

const present = (children) => children.flat(2).filter((child) => child !== false && child != null && child !== "");

export const html = (tag, attributes = {}, ...children) =>
  furnish(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const replace = (parent, ...children) => parent.replaceChildren(...present(children));

const drawn = new WeakMap();

/** Replaces the children only if `key` has changed, so that a refresh takes no focus or selection. */
export function redraw(parent, key, children) {
  if (drawn.get(parent) === JSON.stringify(key)) return;
  drawn.set(parent, JSON.stringify(key));
  replace(parent, children());
}

/** Sets a field, unless the user has typed something else there and is still at it. */
export function fill(field, value) {
  const isTyping = document.activeElement === field && field.value !== field.dataset.filled && `${value}` === field.dataset.filled;
  if (!isTyping) field.value = field.dataset.filled = value;
}

/** Shows the text, or hides the element if there is none. */
export function tell(node, text) {
  if (node.textContent !== (text || "")) node.textContent = text || "";
  node.hidden = !text;
}

export function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

export function duration(seconds) {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const percent = (share) => `${Math.round(100 * share)}%`;
export const whole = (number) => Math.round(number).toLocaleString("en");
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
export const calm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;
