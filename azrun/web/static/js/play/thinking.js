// What a search found: its read on the game, instinct beside search for each move, its main line.

import { html, percent, replace, whole } from "../dom.js";

const SIDES = [["white", "White"], ["draw", "Draw"], ["black", "Black"]];

function bar(kind, share) {
  const fill = html("i");
  fill.style.width = `${100 * (share ?? 0)}%`;
  const text = share === null ? "–" : share > 0 && share < 0.005 ? "<1%" : percent(share);
  return html("td", { class: kind }, html("div", {}, html("span", { class: "track" }, fill), html("span", {}, text)));
}

function chances({ chances, plies_to_end: plies, turns_to_end: turns }) {
  const parts = chances.map((share, index) => {
    const part = html("i", { class: SIDES[index][0] });
    part.style.flexGrow = 100 * share;
    return part;
  });
  const likeliest = chances.indexOf(Math.max(...chances));
  const verdict = likeliest === 1 ? "A forced draw" : `${SIDES[likeliest][1]} wins by force${turns ? ` in ${turns}` : ""}`;
  const labels = SIDES.map(([, name], index) => html("span", {}, `${name} `, html("b", {}, percent(chances[index]))));
  return [
    html("div", { class: "chances" }, parts),
    html("p", { class: "split" }, plies === null ? labels : html("b", {}, verdict)),
  ];
}

/** `onPoint` gets a move's UCI while the pointer is on it, and `onPick` when it is clicked. */
export function showReading(root, title, reading, { onPoint, onPick } = {}) {
  const heading = html("h2", {}, title);
  if (!reading) {
    const text = "After each of its moves, this shows its instinct beside where its search ended up. Hint does the same for your move.";
    return replace(root, heading, html("p", { class: "soft" }, text));
  }
  const { candidates, simulations, seconds, line } = reading;
  const hasInstinct = candidates[0].instinct !== null;
  const rows = candidates.map(({ uci, san, instinct, visits, white_score: score }) =>
    html(
      "tr",
      {
        class: onPick && "playable",
        onpointerenter: () => onPoint?.(uci),
        onpointerleave: () => onPoint?.(null),
        onclick: () => onPick?.(uci),
      },
      html("th", { scope: "row" }, san),
      hasInstinct && bar("instinct", instinct),
      bar("search", simulations ? visits / simulations : null),
      html("td", { class: "value" }, score === null ? "" : percent(score)),
    ),
  );
  const headings = [
    html("th", {}, "Move"),
    hasInstinct && html("th", { class: "instinct", title: "The network's choice, before any search" }, "Instinct"),
    html("th", { class: "search", title: "The share of the search that went to this move" }, "Search"),
    html("th", { class: "value", title: "White's expected score after this move" }, "White"),
  ];
  const unit = reading.search === "alpha-beta" ? "deep nodes" : hasInstinct ? "simulations" : "random games";
  const effort = simulations ? `${whole(simulations)} ${unit} · ${seconds.toFixed(2)} s` : "instinct alone";
  replace(
    root,
    html("div", { class: "split" }, heading, html("span", { class: "soft effort" }, effort)),
    chances(reading),
    html("div", { class: "candidates" }, html("table", {}, html("thead", {}, html("tr", {}, headings)), html("tbody", {}, rows))),
    html("p", { class: "line" }, html("span", { class: "soft" }, "Main line "), line.replace(/\. /g, ".\u00a0").replace("...", "…")),
  );
}
