"use strict";
// Replays games from lists of changed squares. A piece or a wall is its symbol.
(() => {
  const SIZE = 45;
  const byId = (id) => document.getElementById(id);
  const variants = JSON.parse(byId("game-data").textContent);
  let variant, game, ply;

  // `azrun serve` marks the page. As a file it has no board to link to.
  const app = document.querySelector('meta[name="azrun-app"]')?.content;
  const link = app && Object.assign(document.createElement("a"), { id: "open-game" });
  if (link) {
    link.textContent = "Open this game on the board";
    byId("status").after(link);
    const home = Object.assign(document.createElement("a"), { href: app, textContent: "‹ Play" });
    document.querySelector("nav").prepend(home);
  }

  if (!variants.length) return;

  function shape(parent, tag, attributes, text) {
    const node = document.createElementNS(byId("board").namespaceURI, tag);
    for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
    if (text !== undefined) node.textContent = text;
    return parent.appendChild(node);
  }

  function drawPiece(parent, symbol, x, y) {
    const { name, svg } = variant.pieces[symbol];
    const group = shape(parent, "g", { class: "piece", transform: `translate(${x} ${y})` });
    shape(group, "title", {}, name);
    shape(group, "g", {}).innerHTML = svg;
  }

  function groundOf(square, diagonal) {
    const { kind, palaces } = variant.ground;
    if (kind === "squares") return diagonal % 2 ? "light" : "dark";
    return palaces.includes(square) ? "palace" : kind;
  }

  function drawBoard() {
    const { files, ranks, ground } = variant, board = byId("board");
    const squares = Object.assign({}, game.start, ...game.changes.slice(0, ply));
    const changed = game.changes[ply - 1] || {};
    const mark = game.marked.includes(ply - 1) ? "changed new" : "changed";
    board.replaceChildren();
    board.setAttribute("viewBox", `0 0 ${files * SIZE} ${ranks * SIZE}`);
    for (let square = 0; square < files * ranks; square++) {
      const file = square % files, rank = Math.floor(square / files);
      const x = file * SIZE, y = (ranks - 1 - rank) * SIZE;
      const box = { x, y, width: SIZE, height: SIZE, "shape-rendering": "crispEdges" };
      shape(board, "rect", { ...box, class: groundOf(square, file + rank) });
      if (ground.kind === "lines") {
        const half = SIZE / 2, reach = (isOn) => (isOn ? half : 0);
        const across = `M${x + half - reach(file > 0)} ${y + half}H${x + half + reach(file < files - 1)}`;
        const along = `M${x + half} ${y + half - reach(rank < ranks - 1)}V${y + half + reach(rank > 0)}`;
        shape(board, "path", { class: "rule", d: across + along });
      }
      if (square in changed) shape(board, "rect", { ...box, class: mark });
      if (file === 0) shape(board, "text", { class: "name", x: x + 1.5, y: y + 8 }, rank + 1);
      if (rank === 0) {
        shape(board, "text", { class: "name", x: x + 39, y: y + 43 }, "abcdefghijkl"[file]);
      }
      if (squares[square]) drawPiece(board, squares[square], x, y);
    }
  }

  function drawHands() {
    ["white", "black"].forEach((colour, side) => {
      const hand = byId(`hand-${colour}`);
      hand.hidden = !game.hands;
      hand.replaceChildren();
      for (const [symbol, count] of Object.entries(game.hands ? game.hands[ply][side] : {})) {
        drawPiece(shape(hand, "svg", { viewBox: "0 0 45 45" }), symbol, 0, 0);
        if (count > 1) hand.append(`×${count}`);
      }
    });
  }

  function drawValues() {
    const chart = byId("values"), across = (index) => (100 * index) / game.san.length;
    const known = [...game.values.entries()].filter(([, value]) => value !== null);
    byId("value-box").hidden = !known.length;
    chart.replaceChildren();
    if (!known.length) return;
    known.unshift([0, known[0][1]]);
    known.push([game.san.length, known.at(-1)[1]]);
    const points = known.map(([index, value]) => `${across(index)},${100 - 100 * value}`);
    shape(chart, "polygon", { points: `0,100 ${points.join(" ")} 100,100`, fill: "#f6f5f1" });
    shape(chart, "line", { x1: 0, x2: 100, y1: 50, y2: 50, stroke: "#9a9ea6" });
    const x = across(ply);
    shape(chart, "line", { x1: x, x2: x, y1: 0, y2: 100, stroke: "#d55e00", "stroke-width": 2 });
  }

  // So that Back returns to the same game. Browsers limit how often a page may do this.
  function remember() {
    const picked = { variant: variants.indexOf(variant), game: variant.games.indexOf(game), ply };
    try {
      history.replaceState(picked, "");
    } catch {}
  }

  function written(san) {
    return san === "--" ? "pass" : variant.stones ? san.replace(/^.@/, "") : san;
  }

  function show(wanted) {
    ply = Math.max(0, Math.min(wanted, game.san.length));
    drawBoard();
    drawHands();
    drawValues();
    const list = byId("moves");
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = list.querySelectorAll("button")[ply - 1];
    current?.setAttribute("aria-current", "step");
    list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
    const news = game.marked.includes(ply - 1) ? ` · ${written(game.san[ply - 1])} uses the new rule` : "";
    byId("status").textContent = `${game.result} · ply ${ply} of ${game.san.length}${news}`;
    const query = { variant: variant.name, fen: game.fen, moves: game.uci, ply, side: "both" };
    remember();
    if (link) link.href = `${app}#play?${new URLSearchParams(query)}`;
    byId("first").disabled = byId("back").disabled = ply === 0;
    byId("last").disabled = byId("forward").disabled = ply === game.san.length;
  }

  function listMoves() {
    const list = byId("moves");
    list.replaceChildren();
    game.san.forEach((san, index) => {
      const number = game.numbers[index];
      if (/\d/.test(number)) list.appendChild(document.createElement("span"));
      const comma = number === "," && Object.assign(document.createElement("i"), { textContent: "," });
      list.lastChild.append(comma || number);
      const button = list.lastChild.appendChild(document.createElement("button"));
      button.textContent = written(san);
      button.tabIndex = -1;
      button.classList.toggle("new", game.marked.includes(index));
      button.onclick = () => show(index + 1);
    });
  }

  function pickGame(start) {
    game = variant.games[byId("pick-game").selectedIndex];
    byId("next-new").hidden = !game.marked.length;
    listMoves();
    byId("source").textContent = game.source;
    show(start ?? game.ply);
  }

  function pickVariant(picked) {
    variant = variants[byId("pick-variant").selectedIndex];
    byId("pick-game").replaceChildren(...variant.games.map(({ label }) => new Option(label)));
    byId("pick-game").selectedIndex = picked?.game ?? 0;
    pickGame(picked?.ply);
  }

  const steps = {
    first: () => 0,
    back: () => ply - 1,
    forward: () => ply + 1,
    last: () => game.san.length,
    "next-new": () => (game.marked.find((index) => index >= ply) ?? game.marked[0]) + 1,
  };
  for (const [id, step] of Object.entries(steps)) {
    byId(id).onclick = () => {
      show(step());
      if (byId(id).disabled) byId("viewer").focus({ preventScroll: true });
    };
  }
  byId("viewer").onkeydown = (event) => {
    const id = { Home: "first", ArrowLeft: "back", ArrowRight: "forward", End: "last" }[event.key];
    if (!id || event.target.tagName === "SELECT") return;
    event.preventDefault();
    byId(id).click();
  };
  byId("values").onclick = (event) => {
    const { left, width } = byId("values").getBoundingClientRect();
    show(Math.round(((event.clientX - left) / width) * game.san.length));
  };
  byId("pick-variant").onchange = () => pickVariant();
  byId("pick-game").onchange = () => pickGame();
  byId("pick-variant").append(...variants.map(({ name }) => new Option(name)));
  const showsNewRule = variants.findIndex(({ games }) => games[0].marked.length);
  const picked = variants[history.state?.variant]?.games[history.state.game] && history.state;
  byId("pick-variant").selectedIndex = picked?.variant ?? Math.max(showsNewRule, 0);
  byId("viewer").hidden = false;
  pickVariant(picked);
  addEventListener("hashchange", remember);
})();
