// The projection: points on a canvas, Plotly's frame over them, and marks over both.

import { fill, part, write } from "./dom.js";
import { between, homeCamera, layout, MARGIN } from "./panels.js";
import { Plot } from "./plot.js";
import { nearest, placeOf, Points } from "./points.js";

const GLIDE_MS = 380, MAX_ZOOM = 10_000;
const AXES = ["x", "y", "z"];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function shape(tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.textContent = text;
  return element;
}

export class Projection {
  camera = homeCamera();
  /** @type {Picture?} */
  picture = null;
  /** As they are on screen, so on their way during a glide. */
  panels = /** @type {Panel[]} */ ([]);
  /** What is drawn over the points. `column` is a lit arrow's, and the others hold points. */
  marks = {
    column: "",
    row: -1,
    neighbours: /** @type {number[]} */ ([]),
    path: /** @type {Point[]} */ ([]),
  };
  /** @type {{mask: Uint8Array?, areTwo: boolean}} */
  selection = { mask: null, areTwo: false };
  /** @type {import("./panels.js").Layout} */
  #layout = { panels: [], guides: [] };
  #glide = 0;
  /** @type {unknown[]} */
  #painted = [];

  /** @param {HTMLElement} figure @param {() => void} redraw */
  constructor(figure, redraw) {
    this.figure = figure;
    this.stage = part(figure, "plot");
    this.plot = new Plot(this.stage, true, redraw);
    this.points = new Points(/** @type {HTMLCanvasElement} */ (part(figure, "points")));
  }

  /** @param {Picture} picture @param {boolean} isOnShow */
  draw(picture, isOnShow) {
    if (!isOnShow) {
      return this.#frame(picture, layout(picture, homeCamera(), this.plot.size), false);
    }
    const before = this.picture;
    this.picture = picture;
    this.#words(picture);
    const { axes, rows, colour, plane, choices } = picture;
    const inputs = [...axes, rows, colour, plane, choices.pairs, choices.stretch, this.plot.size];
    if (
      inputs.length === this.#painted.length &&
      inputs.every((input, k) => input === this.#painted[k])
    ) return;
    this.#painted = inputs;
    const hasMoved = axes.some((axis, k) => axis !== before?.axes[k]);
    if (hasMoved) this.camera = { ...this.camera, zoom: 1, x: 0, y: 0 };
    const isSameRows = before?.rows.count === rows.count && before.rows.total === rows.total;
    this.move(isSameRows && (hasMoved || this.#glide > 0));
  }

  /** Draws the picture as the camera now sees it. */
  move(glides = false) {
    if (!this.picture) return;
    const from = this.panels,
      { panels: to } = this.#layout = layout(this.picture, this.camera, this.plot.size);
    this.#frame(this.picture, this.#layout, true);
    this.figure.classList.toggle(
      "moved",
      this.camera.zoom !== 1 || this.camera.x !== 0 || this.camera.y !== 0,
    );
    cancelAnimationFrame(this.#glide);
    const start = performance.now();
    const isStill = !glides || from.length !== to.length ||
      matchMedia("(prefers-reduced-motion)").matches;
    const step = () => {
      const time = isStill ? 1 : Math.min((performance.now() - start + 16) / GLIDE_MS, 1);
      this.panels = time < 1 ? between(from, to, 1 - (1 - time) ** 3) : to;
      this.#glide = time < 1 ? requestAnimationFrame(step) : 0;
      this.figure.classList.toggle("gliding", time < 1);
      this.paint();
    };
    step();
  }

  paint() {
    if (!this.picture) return;
    const { ground = "", selections = "" } = this.stage.dataset, { mask, areTwo } = this.selection;
    const colours = { ground, selections: areTwo ? selections.split(" ") : null };
    this.points.paint(this.picture, this.panels, mask, colours, this.plot.size);
    this.mark({});
  }

  /** @param {number} factor @param {Point} [around] The place that stays still. */
  zoom(factor, around) {
    const { camera } = this, { left, top, width, height } = this.panels[0].box;
    const [x, y] = around ? [around[0] - left - width / 2, around[1] - top - height / 2] : [0, 0];
    const zoom = Math.min(Math.max(camera.zoom * factor, 0.5), MAX_ZOOM),
      grown = zoom / camera.zoom;
    Object.assign(camera, { zoom, x: x - (x - camera.x) * grown, y: y - (y - camera.y) * grown });
  }

  /** @param {Point} place */
  panelAt([x, y]) {
    return this.panels.find(({ box }) =>
      x >= box.left && x <= box.left + box.width && y >= box.top && y <= box.top + box.height
    );
  }

  /** @param {Point} place @param {number} reach */
  pointAt(place, reach) {
    const panel = this.panelAt(place);
    return panel ? nearest(panel, place, reach) : -1;
  }

  /** @param {Partial<Projection["marks"]>} changes */
  mark(changes) {
    const { column, row, neighbours, path } = Object.assign(this.marks, changes);
    const { guides, ranges } = this.#layout, shapes = [];
    for (const { from: [x1, y1], to: [x, y], text, upright } of guides) {
      shapes.push(shape("line", { class: "guide", x1, y1, x2: x, y2: y }));
      shapes.push(
        shape("text", { x, y, transform: `rotate(${upright ? -90 : 0} ${x} ${y})` }, text),
      );
    }
    for (const panel of this.panels) {
      const { left: x, top: y, width, height } = panel.box;
      if (this.picture?.choices.pairs) {
        shapes.push(shape("rect", { class: "guide", x, y, width, height }));
      }
      for (const point of row < 0 ? [] : [...neighbours, row]) {
        const [cx, cy] = placeOf(panel, point), isRow = point === row;
        shapes.push(
          shape("circle", { class: isRow ? "found" : "near", cx, cy, r: isRow ? 9 : 6.5 }),
        );
      }
    }
    const tip = this.picture?.plane?.tips[column];
    if (tip && ranges && this.picture) shapes.push(this.#arrow(tip, this.picture.axes));
    if (path.length) shapes.push(shape("polygon", { class: "path", points: path.join(" ") }));
    part(this.figure, "marks").replaceChildren(...shapes);
  }

  /** @param {Point} tip @param {AxisPart[]} axes */
  #arrow([across, up], axes) {
    const { x, y } = this.#layout.panels[0];
    const dx = across / axes[0].unit * x.scale, dy = up / axes[1].unit * y.scale;
    const angle = Math.atan2(dy, dx) * 180 / Math.PI, length = Math.hypot(dx, dy);
    const transform = `translate(${x.offset} ${y.offset}) rotate(${angle})`;
    return shape("path", { class: "lit", d: `M0 0H${length}m-9-5l9 5l-9 5`, transform });
  }

  /**
   * @param {Picture} picture
   * @param {import("./panels.js").Layout} layout
   * @param {boolean} isOnShow
   */
  #frame({ choices, rows, plane, planeKey }, { ranges }, isOnShow) {
    if (isOnShow) this.figure.classList.toggle("frameless", !ranges);
    if (!ranges) return;
    const [xaxis, yaxis] = [rows.frame.xaxis, rows.frame.yaxis].map((axis, k) => ({
      ...axis,
      range: ranges[k],
    }));
    const layout = { ...rows.frame, ...plane?.figure.layout, xaxis, yaxis, margin: MARGIN };
    const key = [plane && planeKey, ranges, rows.frame.font.color, rows.frame.separators].join();
    this.plot.draw(choices.standardize, key, { data: plane?.figure.data ?? [], layout }, isOnShow);
  }

  /** @param {Picture} picture */
  #words({ choices, options, axes, components, line, plane, colour, rows }) {
    AXES.forEach((name, side) => {
      const holder = part(this.figure, name), axis = choices.pairs ? undefined : axes[side];
      holder.hidden = !axis;
      if (!axis) return;
      const isDropped = components[side] > line.kept && axis.titles[0] !== axis.titles[1];
      holder.classList.toggle("dropped", isDropped);
      write(part(holder, "title"), axis.titles[Number(isDropped)]);
      write(part(holder, "meaning"), axis.meaning);
      const list = /** @type {HTMLSelectElement} */ (holder.querySelector("select"));
      fill(list, options ?? "");
      list.value = String(components[side]);
    });
    write(part(this.figure, "note"), [plane?.shares[line.kept], plane?.notes].join(" ").trim());
    fill(part(this.figure, "legend"), colour.legend + rows.legend);
  }
}
