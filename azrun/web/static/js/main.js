// Shows the page that the address names: #draft, #play or #learn, with any query after a "?".

import * as draft from "./design/page.js";
import { byId, tell } from "./dom.js";
import { showHeader } from "./header.js";
import * as play from "./play/page.js";
import { addressed, beat, keepBeating, listen, now } from "./pulse.js";
import * as learn from "./studies/page.js";

const PAGES = new Map(Object.entries({ draft, play, learn }));
let current, hasEntered, refusal;

function route() {
  const wanted = location.hash.slice(1).split("?")[0], name = PAGES.has(wanted) ? wanted : "play";
  current?.leave();
  [current, hasEntered, refusal] = [PAGES.get(name), false, null];
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  showPage();
  beat();
}

/** Only the studies can be shown before the rules are compiled. */
function showPage() {
  const waits = Boolean(now.library?.compiling) && current !== learn;
  byId("compiling").hidden = !waits;
  for (const [id, page] of PAGES) byId(id).hidden = waits || page !== current;
  return !waits;
}

listen(async ({ recovered }) => {
  const page = current, isReady = showPage() && !now.fault;
  tell(byId("trouble"), now.fault?.message ?? refusal);
  showHeader(page === draft);
  if (!isReady) return;
  if (hasEntered) return page.refresh?.(recovered);
  hasEntered = true;
  try {
    await page.enter(addressed());
  } catch (error) {
    if (page !== current) return;
    if (error.offline) hasEntered = false;
    else tell(byId("trouble"), (refusal = error.message));
  }
});

// A report names its study before the "#", since it adds the rest of the address itself.
if (new URLSearchParams(location.search).has("study")) {
  const [page, query = ""] = (location.hash || "#play").split("?");
  history.replaceState(null, "", `${location.pathname}${page}?${query}&${location.search.slice(1)}`);
}
addEventListener("hashchange", route);
route();
keepBeating();
