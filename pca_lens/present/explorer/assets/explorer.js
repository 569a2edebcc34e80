// The explorer: it keeps the person's choices, picks their picture from the scene, and draws it.

import { Loadings, Scree } from "./charts.js";
import { fill, part, write } from "./dom.js";
import { Projection } from "./projection.js";
import { Rows } from "./rows.js";

/** After this long without a change, the other scaling's figures are drawn in advance. */
const QUIET_MS = 450;

export class Explorer {
  /** @type {Picture?} */
  picture = null;
  /** The choices that the index does not show yet. */
  pending = /** @type {Partial<Choices>} */ ({});
  #quiet = 0;
  #earlierColour = "";
  /** @type {Element?} */
  #pressed = null;

  /**
   * @param {import("./scene.js").Scene} scene
   * @param {Index} index
   * @param {Host} host
   */
  constructor(scene, index, host) {
    this.scene = scene;
    this.index = index;
    this.host = host;
    const root = this.root = document.createElement("div"), redraw = () => this.draw();
    root.className = "pca-explorer";
    root.innerHTML = index.html.page;
    this.projection = new Projection(part(root, "projection"), redraw);
    this.scree = new Scree(part(root, "scree"), {
      redraw,
      choose: (bar, shift) => this.choose(shift ? "x" : "y", bar + 1),
      aim: (percent) => this.picture?.fit.targets[percent] && this.choose("target", percent),
    });
    this.loadings = new Loadings(part(root, "loadings"), true, {
      redraw,
      point: (row) =>
        this.projection.mark({ column: this.picture?.loadings.columns[row]?.name ?? "" }),
      choose: (row) => this.#colourBy(this.picture?.loadings.columns[row].colour ?? ""),
    });
    this.rows = new Rows(root, this.projection, host);
    this.#listen();
  }

  get choices() {
    return /** @type {Choices} */ ({ ...this.index.choices, ...this.pending });
  }

  /** @param {string} name @param {string | number | boolean} value */
  choose(name, value) {
    const before = this.choices, changes = { [name]: value };
    if (name === "target") changes.rule = false;
    if (name === "pairs" && value) changes.three_d = false;
    if (name === "three_d" && value) changes.pairs = false;
    // To pick a component that is on another axis swaps the two.
    const axes = ["x", "y", "z"],
      other = axes.includes(name) && axes.find((axis) => before[axis] === value);
    if (other) changes[other] = before[name];
    // With no server, a part that is missing will never come.
    const isHeld = this.host.changed || this.scene.picture(this.index, { ...before, ...changes });
    for (const [field, chosen] of Object.entries(isHeld ? changes : {})) {
      if (before[field] === chosen) continue;
      this.pending[field] = chosen;
      this.host.changed?.(field, chosen);
    }
    this.draw();
  }

  /** Where parts are missing, the last picture stays, dimmed. */
  draw() {
    const { root, index, choices } = this, found = this.scene.picture(index, choices);
    const waits = !found || Object.keys(this.pending).some((name) => !index.live.includes(name));
    root.lang = index.language;
    root.classList.toggle("dark", index.dark);
    root.classList.toggle("waiting", waits);
    root.ariaBusy = String(waits);
    for (const [slot, html] of Object.entries(index.html)) {
      if (slot !== "page") fill(part(root, slot), html);
    }
    const picture = this.picture = found ?? this.picture;
    if (picture) this.#words(picture);
    // A button that has done its work is gone, and the keyboard goes on from its undo.
    if (this.#pressed?.isConnected === false) {
      if (document.activeElement === document.body) {
        part(root, "undo").querySelector("button")?.focus();
      }
      this.#pressed = null;
    }
    this.#controls(choices);
    if (!picture || !("Plotly" in globalThis)) return;
    const charts = [this.projection, this.scree, this.loadings].filter((chart) =>
      chart.plot.size[0]
    );
    for (const chart of charts) chart.draw(picture, true);
    this.rows.draw(index.answer);
    clearTimeout(this.#quiet);
    this.#quiet = setTimeout(() => {
      const other = this.scene.picture(this.index, {
        ...picture.choices,
        standardize: !picture.choices.standardize,
      });
      if (other && root.isConnected) { for (const chart of charts) chart.draw(other, false); }
    }, QUIET_MS);
  }

  close() {
    clearTimeout(this.#quiet);
    for (const chart of [this.projection, this.scree, this.loadings]) chart.plot.close();
    this.root.remove();
  }

  /** @param {Picture} picture */
  #words({ fit, kept, noise }) {
    write(part(this.root, "headline"), kept.headline);
    write(part(this.root, "basis"), fit.basis);
    fill(part(this.root, "notices"), fit.notices);
    fill(part(this.root, "alerts"), fit.alerts + (noise?.alert ?? ""));
  }

  /** @param {Choices} choices */
  #controls(choices) {
    for (const control of this.root.querySelectorAll("[data-choice]")) {
      const input = /** @type {HTMLInputElement} */ (control), value = choices[input.name];
      if (input.type === "checkbox") input.checked = Boolean(value);
      else if (input.value !== String(value) && value !== undefined) input.value = String(value);
    }
    const slider = /** @type {HTMLInputElement} */ (part(this.root, "slider"));
    const shown = choices.rule
      ? slider.dataset.unused
      : this.picture?.fit.targets[choices.target].percent;
    write(part(this.root, "percent"), slider.ariaValueText = shown ?? "");
    const [low, high] = [Number(slider.min), Number(slider.max)];
    slider.style.setProperty(
      "--filled",
      `${choices.rule ? 0 : 100 * (choices.target - low) / (high - low)}%`,
    );
  }

  /** A second click on a column brings the earlier colours back. @param {string} column */
  #colourBy(column) {
    const now = this.choices.colour;
    if (now !== column && !this.picture?.loadings.columns.some(({ colour }) => colour === now)) {
      this.#earlierColour = now;
    }
    this.choose("colour", now === column ? this.#earlierColour : column);
  }

  #listen() {
    const { root } = this, menus = () => root.querySelectorAll("details[open]");
    root.addEventListener("input", (event) => {
      const input = /** @type {HTMLInputElement} */ (event.target);
      if (!input.hasAttribute("data-choice")) return;
      const isNumber = typeof this.choices[input.name] === "number";
      this.choose(
        input.name,
        input.type === "checkbox" ? input.checked : isNumber ? Number(input.value) : input.value,
      );
    });
    root.addEventListener("submit", (event) => event.preventDefault());
    root.addEventListener("click", (event) => {
      const target = /** @type {Element} */ (event.target), button = target.closest("button");
      const { action, value = "", choose } = button?.dataset ?? {};
      for (const menu of menus()) {
        if (action || !menu.contains(target)) menu.removeAttribute("open");
      }
      if (choose) this.choose(choose, JSON.parse(value));
      // The second click of a double one would press whichever button has taken the place.
      if (!action || event.detail > 1 || (button?.form && !button.form.reportValidity())) return;
      this.#pressed = button;
      const text = button?.form?.querySelector("input")?.value;
      this.host.changed?.(action, { value: text ?? value, question: this.rows.selection.question });
      if (button?.hasAttribute("data-ends")) this.rows.clear();
    });
    root.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      const [menu] = menus();
      if (!menu) return this.rows.clear();
      menu.removeAttribute("open");
      menu.querySelector("summary")?.focus();
    });
  }
}
