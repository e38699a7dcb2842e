// The browser's storage, which may be full or switched off. Then things last as long as the page.

function store(area) {
  const kept = new Map();
  const attempt = (deed) => {
    try {
      return deed(window[area]);
    } catch {
      return undefined;
    }
  };
  return {
    keys: () => attempt(Object.keys) ?? [],
    get: (key) => kept.get(key) ?? attempt((it) => JSON.parse(it.getItem(key))),
    set(key, value) {
      const isStored = attempt((it) => (it.setItem(key, JSON.stringify(value)), true));
      if (isStored) kept.delete(key);
      else kept.set(key, value);
    },
    remove(key) {
      kept.delete(key);
      attempt((it) => it.removeItem(key));
    },
  };
}

export const inBrowser = store("localStorage"), inTab = store("sessionStorage");
