// The scree plot and the loadings, and how they are pointed at by mouse, finger or keys.

import { fill, part, pointerIn, write } from "./dom.js";
import { Plot } from "./plot.js";

/**
 * A chart that is a run of equal bands: the bars of the scree plot, or the rows of the loadings.
 * @abstract
 */
class BandedChart {
  /** What a screen reader says for each band. */
  spoken = /** @type {string[]} */ ([]);
  pointed = -1;

  /**
   * @param {HTMLElement} figure
   * @param {boolean} runsDown
   * @param {{redraw(): void, point?(band: number): void, choose(band: number, shift: boolean): void}} on
   */
  constructor(figure, runsDown, on) {
    const holder = part(figure, "plot");
    this.figure = figure;
    this.runsDown = runsDown;
    this.on = on;
    this.plot = new Plot(holder, false, on.redraw);
    const bandAt = (/** @type {MouseEvent} */ event) => {
      const [x, y] = pointerIn(event, holder), { left, top, width, height } = this.plot.area;
      const band = Math.floor(
        this.spoken.length * (runsDown ? (y - top) / height : (x - left) / width),
      );
      return band >= 0 && band < this.spoken.length ? band : -1;
    };
    holder.addEventListener("pointermove", (event) => this.point(bandAt(event)));
    for (const name of ["pointerleave", "blur"]) {
      holder.addEventListener(name, () => this.point(-1));
    }
    holder.addEventListener("click", (event) => {
      if (bandAt(event) >= 0) on.choose(bandAt(event), event.shiftKey);
    });
    holder.addEventListener("keydown", (event) => {
      const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
      if (step && this.spoken.length) {
        this.point(Math.min(Math.max(this.pointed + step, 0), this.spoken.length - 1));
        part(figure, "spoken").textContent = this.spoken[this.pointed];
      } else if (["Enter", " "].includes(event.key) && this.pointed >= 0) {
        on.choose(this.pointed, event.shiftKey);
      } else return;
      event.preventDefault();
    });
  }

  /** @param {number} band Or -1 for none. */
  point(band) {
    if (band === this.pointed) return;
    this.pointed = band;
    const light = part(this.figure, "band"), { left, top, width, height } = this.plot.area;
    const thickness = (this.runsDown ? height : width) / this.spoken.length;
    const [x, y, across, down] = this.runsDown
      ? [0, top + band * thickness, left + width, thickness]
      : [left + band * thickness, top, thickness, height];
    light.hidden = band < 0;
    light.style.cssText = `left:${x}px;top:${y}px;width:${across}px;height:${down}px`;
    this.on.point?.(band);
  }
}

export class Scree extends BandedChart {
  #top = 1;

  /**
   * @param {HTMLElement} figure
   * @param {{redraw(): void, choose(band: number, shift: boolean): void, aim(percent: number): void}} on
   */
  constructor(figure, on) {
    super(figure, false, on);
    const line = part(figure, "target");
    line.addEventListener("pointerdown", (event) => line.setPointerCapture(event.pointerId));
    line.addEventListener("click", (event) => event.stopPropagation());
    line.addEventListener("pointermove", (event) => {
      event.stopPropagation();
      if (!line.hasPointerCapture(event.pointerId)) return;
      const { top, height } = this.plot.area, [, y] = pointerIn(event, this.plot.holder);
      on.aim(Math.round(100 * this.#top * (1 - (y - top) / height)));
    });
  }

  /** @param {Picture} picture @param {boolean} isOnShow */
  draw({ choices, key, fit, line, noise }, isOnShow) {
    const { data, layout } = fit.scree, shown = choices.noise_line ? noise : undefined;
    const figure = { data: shown ? [...data, shown.trace] : data, layout };
    const node = this.plot.draw(choices.standardize, `${key} ${Boolean(shown)}`, figure, isOnShow);
    if (!isOnShow) return;
    // What the slider changes is styled, not redrawn, which would take Plotly two frames.
    node.querySelectorAll(".barlayer .point")
      .forEach((bar, place) => bar.classList.toggle("dropped", place >= line.kept));
    this.spoken = fit.bars;
    this.#top = layout.yaxis.range[1];
    const target = part(this.figure, "target"), { left, top, width, height } = this.plot.area;
    const y = top + height * (1 - (line.share ?? 0) / this.#top);
    target.hidden = line.share === null;
    target.style.cssText = `left:${left}px;top:${y}px;width:${width}px`;
    write(part(target, "label"), line.label);
    fill(part(this.figure, "note"), shown?.verdicts[line.kept] ?? "");
  }
}

export class Loadings extends BandedChart {
  /** @param {Picture} picture @param {boolean} isOnShow */
  draw({ choices, kept, loadings }, isOnShow) {
    const node = this.plot.draw(choices.standardize, kept.loadings, loadings.figure, isOnShow);
    node.querySelectorAll(".barlayer .point").forEach((cell, k) =>
      cell.classList.toggle("weak", loadings.weak[k])
    );
    if (!isOnShow) return;
    this.spoken = loadings.columns.map((column) => column.spoken);
    write(part(this.figure, "gloss"), loadings.gloss);
    write(part(this.figure, "note"), `${loadings.note} ${kept.note}`.trim());
  }
}
