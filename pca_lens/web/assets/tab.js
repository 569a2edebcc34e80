// Keeps the visit's token in this tab's own storage, and hands it to each new session once.
const KEY = "pca-lens-visit";

// A browser may forbid storage. The visit then lasts as long as its session.
function tried(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

export default function ({ data, parentElement, setStateValue }) {
  const host = parentElement.host ?? parentElement;
  host.closest("[data-testid=stElementContainer]")?.style.setProperty("display", "none");

  if (globalThis.pcaLensSession !== data.session) {
    globalThis.pcaLensSession = data.session;
    globalThis.pcaLensEarlier = tried(() => JSON.parse(sessionStorage.getItem(KEY)));
  }
  const earlier = globalThis.pcaLensEarlier;
  if (!data.answered && (earlier || data.waiting)) {
    // What is stored stays until the server has heard of it.
    setStateValue("stored", earlier ?? {});
  } else if (data.store) {
    tried(() => sessionStorage.setItem(KEY, JSON.stringify(data.store)));
    tried(() => (document.cookie = `${data.cookie}=1; path=/; SameSite=Lax`));
  } else {
    tried(() => sessionStorage.removeItem(KEY));
  }

  // Here and not in the explorer, so that its last report still counts on the way to another page.
  globalThis.pcaLensReport = (report) => setStateValue("report", report);

  // Streamlit reconnects without a rerun, so the next click or upload would meet a new session
  // that knows nothing of this page.
  const app = document.querySelector("[data-testid=stApp]");
  globalThis.pcaLensWatch?.disconnect();
  globalThis.pcaLensWatch = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setStateValue("woke", Date.now());
  });
  globalThis.pcaLensWatch.observe(app, { attributeFilter: ["data-test-connection-state"] });
}
