// Paints the points into a pixel buffer, which takes a frame or two for a million of them.

/** @type {Record<string, Point[]>} */
const CORNERS = {
  "square": [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  "diamond": [[0, -1.25], [1.25, 0], [0, 1.25], [-1.25, 0]],
  "triangle-up": [[0, -1.2], [1.15, 0.8], [-1.15, 0.8]],
  "triangle-down": [[0, 1.2], [1.15, -0.8], [-1.15, -0.8]],
  "cross": [
    [-3, -1],
    [-1, -1],
    [-1, -3],
    [1, -3],
    [1, -1],
    [3, -1],
    [3, 1],
    [1, 1],
    [1, 3],
    [-1, 3],
    [-1, 1],
    [-3, 1],
  ]
    .map(([x, y]) => [x * 0.38, y * 0.38]),
};
const STATES = 3, HAS_FILLED_CELLS = 1;
/** A point on bare ground is at least this strong, so that a lone row shows among a million. */
const MIN_OPACITY = 0.55;
const UNSELECTED_OPACITY = 0.22;
const MAX_POINTS_AT_FULL_RESOLUTION = 200_000;

/**
 * The pixels that one marker covers, as triples of x, y and coverage.
 * @param {string} symbol
 * @param {number} state
 * @param {number} size
 */
function stamp(symbol, state, size) {
  if (size < 2) return Int32Array.of(0, 0, 255);
  const reach = Math.ceil(size), side = 2 * reach + 1, radius = size / 2;
  const canvas = Object.assign(document.createElement("canvas"), { width: side, height: side });
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  pen.translate(side / 2, side / 2);
  if (symbol in CORNERS) {
    for (const [x, y] of CORNERS[symbol]) {
      pen.lineTo(x * radius, y * radius);
    }
  } else pen.arc(0, 0, radius, 0, 2 * Math.PI);
  pen.closePath();
  pen.lineWidth = Math.max(size / 7, 0.8);
  if (state) pen.stroke();
  else pen.fill();
  if (state === HAS_FILLED_CELLS) pen.fillRect(-size / 8, -size / 8, size / 4, size / 4);
  const { data } = pen.getImageData(0, 0, side, side), covered = [];
  for (let pixel = 0; pixel < side * side; pixel++) {
    const coverage = data[4 * pixel + 3];
    if (coverage > 24) {
      covered.push(pixel % side - reach, Math.floor(pixel / side) - reach, coverage);
    }
  }
  return Int32Array.from(covered);
}

/**
 * A "#rrggbb" colour as a pixel of the buffer.
 * @param {string} hex
 */
function pixelOf(hex) {
  const [red, green, blue] = [1, 3, 5].map((start) => parseInt(hex.slice(start, start + 2), 16));
  return 255 << 24 | blue << 16 | green << 8 | red;
}

export class Points {
  /** @type {ImageData?} */
  #image = null;
  #stamps = { key: "", list: /** @type {Int32Array[]} */ ([]) };

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
  }

  /**
   * @param {Picture} picture
   * @param {Panel[]} panels
   * @param {Uint8Array?} selected For each point: 0, or the number of the selection that holds it.
   * @param {{ground: string, selections: string[]?}} colours With `selections`, each has one colour.
   * @param {Point} size
   */
  paint({ rows, colour }, panels, selected, colours, size) {
    const ratio = rows.count > MAX_POINTS_AT_FULL_RESOLUTION ? 1 : Math.min(devicePixelRatio, 2);
    const [width, height] = size.map((side) => Math.max(Math.round(side * ratio), 1));
    if (this.#image?.width !== width || this.#image.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.#image = new ImageData(width, height);
    }
    const pixels = new Int32Array(this.#image.data.buffer), ground = pixelOf(colours.ground);
    pixels.fill(ground);
    const stamps = this.#stampsFor(rows, ratio * rows.size * (panels.length > 1 ? 0.65 : 1));
    const palette = Int32Array.from(colour.colours, pixelOf);
    const own = colours.selections && Int32Array.from(colours.selections, pixelOf);
    const { codes, shapes: usual } = colour, { shapes, states, count } = rows;
    const faded = pixelOf("#8b95a3");

    /** @param {Panel} panel @param {boolean} isLit */
    const pass = ({ box, x, y }, isLit) => {
      const xs = x.values, xScale = x.scale * ratio, xOffset = x.offset * ratio;
      const ys = y.values, yScale = y.scale * ratio, yOffset = y.offset * ratio;
      const left = box.left * ratio, right = Math.min((box.left + box.width) * ratio, width);
      const top = box.top * ratio, bottom = Math.min((box.top + box.height) * ratio, height);
      const first = isLit ? Math.max(rows.opacity, MIN_OPACITY) : UNSELECTED_OPACITY;
      const later = isLit ? rows.opacity : rows.opacity * UNSELECTED_OPACITY / 2;
      for (let point = 0; point < count; point++) {
        if (selected && (selected[point] > 0) !== isLit) continue;
        const across = xs[point] * xScale + xOffset, down = ys[point] * yScale + yOffset;
        if (!(across >= left && across < right && down >= top && down < bottom)) continue;
        const code = codes ? codes[point] : 0;
        const ink = !isLit ? faded : own && selected ? own[selected[point] - 1] : palette[code];
        const marker =
          stamps[(shapes ? shapes[point] : usual[code]) * STATES + (states ? states[point] : 0)];
        for (let cell = 0; cell < marker.length; cell += 3) {
          const column = (across | 0) + marker[cell],
            place = ((down | 0) + marker[cell + 1]) * width + column;
          if (column < 0 || column >= width || place < 0 || place >= pixels.length) continue;
          const old = pixels[place],
            share = marker[cell + 2] * (old === ground ? first : later) | 0;
          // Red and blue are blended in one product, and green in another.
          const rest = 256 - share;
          const outer = Math.imul(ink & 0xff00ff, share) + Math.imul(old & 0xff00ff, rest) +
            0x800080;
          const green = (ink & 0xff00) * share + (old & 0xff00) * rest + 0x8000;
          pixels[place] = 255 << 24 | outer >>> 8 & 0xff00ff | green >>> 8 & 0xff00;
        }
      }
    };
    for (const panel of panels) {
      if (selected) pass(panel, false);
      pass(panel, true);
    }
    this.canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
  }

  /** @param {RowsPart} rows @param {number} size */
  #stampsFor({ symbols }, size) {
    const key = `${size} ${symbols}`;
    if (this.#stamps.key !== key) {
      const list = symbols.flatMap((symbol) =>
        Array.from({ length: STATES }, (_, state) => stamp(symbol, state, size))
      );
      this.#stamps = { key, list };
    }
    return this.#stamps.list;
  }
}

/**
 * Where a point is on screen.
 * @param {Panel} panel
 * @param {number} point
 * @returns {Point}
 */
export function placeOf({ x, y }, point) {
  return [x.values[point] * x.scale + x.offset, y.values[point] * y.scale + y.offset];
}

/**
 * The point nearest to a place on screen, or -1 if none is within `reach` pixels.
 * @param {Panel} panel
 * @param {Point} place
 * @param {number} reach
 */
export function nearest({ x, y }, [across, down], reach) {
  let best = -1, least = reach * reach;
  for (let point = 0; point < x.values.length; point++) {
    const dx = x.values[point] * x.scale + x.offset - across;
    const dy = y.values[point] * y.scale + y.offset - down;
    if (dx * dx + dy * dy <= least) [best, least] = [point, dx * dx + dy * dy];
  }
  return best;
}

/**
 * Returns a test of whether a point lies inside a path on screen. The path is filled once, so
 * the time does not grow with its length.
 * @param {Panel} panel
 * @param {Point[]} path
 * @returns {(point: number) => boolean}
 */
export function inside({ box, x, y }, path) {
  const FINE = 2, width = Math.ceil(box.width * FINE), height = Math.ceil(box.height * FINE);
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (
    canvas.getContext("2d", { willReadFrequently: true })
  );
  for (const [across, down] of path) {
    pen.lineTo((across - box.left) * FINE, (down - box.top) * FINE);
  }
  pen.fill();
  const { data } = pen.getImageData(0, 0, width, height);
  return (point) => {
    const across = (x.values[point] * x.scale + x.offset - box.left) * FINE;
    const down = (y.values[point] * y.scale + y.offset - box.top) * FINE;
    return across >= 0 && across < width && down >= 0 && down < height &&
      data[4 * ((down | 0) * width + (across | 0)) + 3] > 127;
  };
}
