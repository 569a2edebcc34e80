// A Plotly figure for each scaling. The one not on show is drawn in advance, so that the switch
// only has to swap them.

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false };

export class Plot {
  /** @type {Map<boolean, {node: HTMLElement, key: string}>} */
  #slots = new Map();
  /** @type {HTMLElement?} */
  #shown = null;
  #family = "";
  /** @type {Point} */
  size = [0, 0];

  /**
   * @param {HTMLElement} holder
   * @param {boolean} isStatic
   * @param {() => void} resized
   */
  constructor(holder, isStatic, resized) {
    this.holder = holder;
    this.config = { ...CONFIG, staticPlot: isStatic };
    // Kept here, since to measure during a redraw would make the browser lay out the page twice.
    this.observer = new ResizeObserver(([{ contentRect: { width, height } }]) => {
      if (!width || !height) return;
      this.size = [Math.floor(width), Math.floor(height)];
      this.#family = getComputedStyle(holder).fontFamily;
      resized();
    });
    this.observer.observe(holder);
  }

  /**
   * Draws a scaling's figure unless it has this `key` already, and returns its element.
   * @param {boolean} scaling
   * @param {string} key
   * @param {Figure} figure
   * @param {boolean} isOnShow
   */
  draw(scaling, key, figure, isOnShow) {
    const slot = this.#slots.get(scaling) ?? { node: document.createElement("div"), key: "" };
    this.#slots.set(scaling, slot);
    const { node } = slot, [width, height] = this.size;
    if (isOnShow && this.#shown !== node) {
      this.#shown?.remove();
      this.holder.prepend(this.#shown = node);
    }
    if (slot.key !== `${key} ${this.size}`) {
      slot.key = `${key} ${this.size}`;
      // Plotly measures text, so it must draw in the document.
      if (!isOnShow) this.holder.append(node);
      const { data, layout } = structuredClone(figure);
      const font = { ...layout.font, family: this.#family };
      Plotly.react(node, { data, layout: { ...layout, font, width, height }, config: this.config });
      if (!isOnShow) node.remove();
    }
    return node;
  }

  /** The plotting area of the figure on show, in pixels from the holder's corner. */
  get area() {
    const rectangle = this.#shown?.querySelector(".nsewdrag");
    const [left, top, width, height] = ["x", "y", "width", "height"]
      .map((name) => Number(rectangle?.getAttribute(name)));
    return { left, top, width, height };
  }

  close() {
    this.observer.disconnect();
    for (const { node } of this.#slots.values()) Plotly.purge(node);
  }
}
