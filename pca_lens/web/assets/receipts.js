// Keeps the receipts of stored links in the browser, one item each, so that tabs cannot clash.
export default function ({ data, parentElement, setStateValue }) {
  const host = parentElement.host ?? parentElement;
  host.closest("[data-testid=stElementContainer]")?.style.setProperty("display", "none");
  try {
    for (const [id, record] of Object.entries(data.keep)) {
      localStorage.setItem(data.prefix + id, record);
    }
    for (const id of data.forget) localStorage.removeItem(data.prefix + id);
    const unknown = Object.keys(localStorage)
      .filter((key) => key.startsWith(data.prefix) && !(key.slice(data.prefix.length) in data.keep))
      .map((key) => localStorage.getItem(key));
    if (unknown.length && !data.answered) setStateValue("kept", unknown);
  } catch {
    // A browser may forbid storage. The list then lasts as long as the visit.
  }
}
