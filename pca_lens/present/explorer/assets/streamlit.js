// The explorer in the app. It outlives reruns and other pages, and tells the server of each choice
// until the server has heard it.

import { Explorer } from "./explorer.js";
import { Scene, unpack } from "./scene.js";

/** Reports wait so long, or the rerun that they cause would make a glide or a drag stutter. */
const REPORT_MS = 420;
/** The server sends parts on every rerun until it hears that they are here, so large ones are reported at once. */
const LARGE_BUNDLE_BYTES = 1_000_000;
const IDLE = "[data-test-script-state=notRunning][data-test-connection-state=CONNECTED]";
const STORAGE_KEY = "pca-lens-choices";

/** @typedef {{serial: number, table: string, name: string, value: unknown}} Change */

class Connection {
  scene = new Scene();
  /** @type {Explorer?} */
  explorer = null;
  /** @type {Change[]} */
  changes = [];
  #serial = 0;
  #session = "";
  #timer = 0;
  #again = 0;

  constructor() {
    const [arrival] =
      /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    try {
      if (arrival?.type === "reload") {
        this.changes = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "[]");
      }
      sessionStorage.removeItem(STORAGE_KEY);
      addEventListener(
        "pagehide",
        () => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(this.changes)),
      );
    } catch {
      // A browser may forbid storage. Only a reload before the server has caught up then loses anything.
    }
    addEventListener("pca-lens-parts", () => this.#collect());
    // Whatever is done outside the explorer must reach the server after what was done in it.
    for (const name of ["pointerdown", "focusin"]) {
      addEventListener(name, ({ target }) => {
        if (this.#timer && !this.explorer?.root.contains(/** @type {Node} */ (target))) {
          this.#report();
        }
      }, true);
    }
    // Streamlit's dialog about a lost connection would block a picture that still works. Its
    // header goes on saying that it is connecting.
    new MutationObserver(() => {
      const isCutOff = document.querySelector(
        "[data-test-connection-state]:not([data-test-connection-state=CONNECTED])",
      );
      const close = document.querySelector("[data-testid=stDialog] [role=dialog] > button");
      if (isCutOff && this.explorer?.root.isConnected) /** @type {HTMLElement?} */ (close)?.click();
    }).observe(document.body, { childList: true });
    // Streamlit loads its Plotly for a hidden chart, and gives no sign when it has.
    const waiting = setInterval(
      () => "Plotly" in globalThis && (clearInterval(waiting), this.explorer?.draw()),
      20,
    );
  }

  /** @param {Uint8Array} bytes @param {HTMLElement} holder */
  show(bytes, holder) {
    const { index, parts } =
      /** @type {{index: Index & {heard: number, session: string}, parts: {}}} */ (unpack(bytes));
    this.scene.add(parts);
    this.#serial = Math.max(this.#serial, index.heard);
    this.changes = this.changes.filter(({ serial, table }) =>
      serial > index.heard && table === index.table
    );
    const before = this.explorer?.index;
    if (!this.explorer || before?.table !== index.table || before.html.page !== index.html.page) {
      this.explorer?.close();
      this.explorer = new Explorer(this.scene, index, {
        changed: (name, value) => this.#changed(name, value),
        asked: () => this.#reportIn(0),
      });
    }
    const choices = this.changes.filter(({ name }) => name in index.choices);
    Object.assign(this.explorer, {
      index,
      pending: Object.fromEntries(choices.map(({ name, value }) => [name, value])),
    });
    if (this.explorer.root.parentNode !== holder) holder.append(this.explorer.root);
    this.explorer.root.classList.toggle("reporting", this.changes.length > 0);
    const isNewSession = this.#session !== index.session && (this.#session || this.changes.length);
    if (isNewSession || bytes.length > LARGE_BUNDLE_BYTES) this.#reportIn(REPORT_MS);
    this.#session = index.session;
    this.#collect();
  }

  /** Takes in the parts that came behind the first picture. */
  #collect() {
    for (const bytes of globalThis.pcaLensParts?.splice(0) ?? []) {
      this.scene.add(unpack(bytes).parts);
      if (bytes.length > LARGE_BUNDLE_BYTES) this.#reportIn(REPORT_MS);
    }
    this.explorer?.draw();
  }

  /** @param {string} name @param {unknown} value */
  #changed(name, value) {
    const explorer = /** @type {Explorer} */ (this.explorer), { index, choices } = explorer;
    this.#serial = Math.max(this.#serial + 1, Date.now());
    const others = this.changes.filter((change) => change.name !== name || !(name in choices));
    this.changes = [...others, { serial: this.#serial, table: index.table, name, value }];
    explorer.root.classList.add("reporting");
    this.#reportIn(
      index.live.includes(name) && this.scene.picture(index, choices) ? REPORT_MS : 30,
    );
  }

  /** @param {number} milliseconds */
  #reportIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#report(), milliseconds);
  }

  #report() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.explorer) return;
    const { index, rows } = this.explorer;
    const report = {
      table: index.table,
      changes: this.changes,
      question: rows.selection.question,
      has: this.scene.prune(index),
    };
    globalThis.pcaLensReport?.(report);
    // Streamlit can lose a value that crosses a change of page, and the first one on a fresh
    // server. So a report that is unanswered when all has come to rest is sent once more.
    clearInterval(this.#again);
    let idleChecks = 0;
    this.#again = setInterval(() => {
      idleChecks = document.querySelector(IDLE) ? idleChecks + 1 : 0;
      if (idleChecks < 2) return;
      clearInterval(this.#again);
      const isOpen = report.question &&
        report.question.id !== this.explorer?.index.answer?.question;
      if (this.changes.length || isOpen) globalThis.pcaLensReport?.({ ...report, again: true });
    }, REPORT_MS / 2);
  }
}

/** @param {{data: Uint8Array, parentElement: HTMLElement}} component */
export default function ({ data, parentElement }) {
  const connection = /** @type {Connection} */ (globalThis.pcaLensConnection ??= new Connection());
  connection.show(data, parentElement);
}
