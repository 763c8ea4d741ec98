// What outlives a reload. The tab's history entry has a copy of everything, since a browser may refuse storage.

const PREFIX = "blondes.";

const tab: Record<string, unknown> = { ...history.state };

/** What any tab of this browser last remembered under that key. */
export function recall(key: string): unknown {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? tab[key];
  } catch {
    return tab[key];
  }
}

export function remember(key: string, value: unknown): void {
  rememberInTab(key, value);
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // The tab has it.
  }
}

export function recallInTab(key: string): unknown {
  return tab[key];
}

export function rememberInTab(key: string, value: unknown): void {
  // Safari allows only so many changes of history in a few seconds.
  if (JSON.stringify(tab[key]) === JSON.stringify(value)) return;
  tab[key] = value;
  writeHistory();
}

/** Takes its secrets out of the address bar. */
export function clearFragment(): void {
  writeHistory(location.pathname + location.search);
}

function writeHistory(address = location.href): void {
  try {
    history.replaceState(tab, "", address);
  } catch {
    // The next change writes it all.
  }
}

/** A swipe from the screen's edge means Back. While `wanted`, each tap makes sure that one such slip stays here. */
export function cushionBack(wanted: () => boolean): void {
  const cushion = () => {
    if (tab.cushioned || !wanted()) return;
    tab.cushioned = true;
    history.pushState(tab, "");
  };
  // The tap that seats her submits its form only after its click has been heard.
  addEventListener("click", () => setTimeout(cushion));
  addEventListener("popstate", () => {
    tab.cushioned = history.state?.cushioned;
    writeHistory();
  });
}
