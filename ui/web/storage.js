// Writes the server's changes to local storage, and reports whatever the server does not know.
const PREFIX = "mlscope:";

export default function (host) {
  // Another tab may have written in the meantime.
  const again = () => synchronise(host);
  again();
  addEventListener("focus", again);
  return () => removeEventListener("focus", again);
}

function synchronise({ data, parentElement, setStateValue }) {
  if (window.stored?.session !== data.session) window.stored = { session: data.session, serial: 0, known: {} };
  const tab = window.stored;
  const fresh = Object.entries(data.changes).filter(([, [serial]]) => serial > tab.serial);
  for (const [name, [serial, text]] of fresh) [tab.known[name], tab.serial] = [text, Math.max(tab.serial, serial)];
  let items = tab.known;
  try {
    for (const [name, [, text]] of fresh) text ? localStorage.setItem(PREFIX + name, text) : localStorage.removeItem(PREFIX + name);
    const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(PREFIX));
    if (!tab.refused) items = Object.fromEntries(ours.map(([key, text]) => [key.slice(PREFIX.length), text]));
  } catch {
    tab.refused = true; // Storage is full or forbidden, so the session's copy is all that there is.
  }
  const news = Object.keys({ ...items, ...tab.known }).some((name) => (items[name] ?? "") !== (tab.known[name] ?? ""));
  tab.known = items;
  if (news || data.asks) setStateValue("report", { session: tab.session, serial: tab.serial, items: { ...items }, at: Date.now() });
  if (!parentElement.querySelector("[data-drawn]")) parentElement.appendChild(document.createElement("span")).dataset.drawn = 1;
}
