"use strict";
// Unfolds what a link points to, and everything for the printer.
(() => {
  const unfold = () => {
    const part = document.getElementById(location.hash.slice(1));
    const folded = part?.closest("details:not([open])");
    if (!folded) return;
    folded.open = true;
    part.scrollIntoView();
  };
  addEventListener("hashchange", unfold);
  unfold();

  let folded = [];
  addEventListener("beforeprint", () => {
    folded = [...document.querySelectorAll("details:not([open])")];
    for (const part of folded) part.open = true;
  });
  addEventListener("afterprint", () => folded.forEach((part) => (part.open = false)));

  // Only when it is served is the page sure to have its folder.
  if (!document.querySelector('meta[name="azrun-app"]')) return;
  for (const name of document.querySelectorAll("span[data-file]")) {
    const href = name.dataset.file.split("/").map(encodeURIComponent).join("/");
    name.replaceChildren(Object.assign(document.createElement("a"), { href, text: name.textContent }));
  }
})();
