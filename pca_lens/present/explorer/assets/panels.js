// Where the scores go on screen: one plane, three axes seen from an angle, or every pair.

export const MARGIN = { l: 40, r: 2, t: 2, b: 20 };
const PAIR_GAP = 5, PAIR_LABEL = 18;

/**
 * How the person has moved the picture: its magnification, its shift in pixels, and in three
 * dimensions the angles from which it is seen.
 * @typedef {{zoom: number, x: number, y: number, turn: number, tilt: number}} Camera
 * @typedef {{from: Point, to: Point, text?: string, upright?: boolean}} Guide
 * @typedef {{panels: Panel[], guides: Guide[], ranges?: Range2[]}} Layout
 */

/** @returns {Camera} */
export const homeCamera = () => ({ zoom: 1, x: 0, y: 0, turn: 0.6, tilt: 0.4 });

const span = (/** @type {Range2} */ [low, high]) => high - low;
const middle = (/** @type {Range2} */ [low, high]) => low / 2 + high / 2;

/**
 * @param {AxisPart} axis
 * @param {Range2} range
 * @param {number} start The pixel of the range's lower end.
 * @param {number} length Negative for an axis that runs up.
 * @returns {Placement}
 */
function placed({ scores, unit }, range, start, length) {
  const scale = length / span(range);
  return { values: scores, scale: scale * unit, offset: start - range[0] * scale };
}

/**
 * @param {Picture} picture
 * @param {Camera} camera
 * @param {Point} size
 * @returns {Layout}
 */
export function layout(picture, camera, size) {
  if (picture.choices.pairs) return pairs(picture, size);
  return (picture.axes.length === 3 ? space : plane)(picture, camera, size);
}

/** @type {typeof layout} */
function plane({ axes, plane, choices }, camera, [width, height]) {
  const sides = [width - MARGIN.l - MARGIN.r, height - MARGIN.t - MARGIN.b];
  const box = { left: MARGIN.l, top: MARGIN.t, width: sides[0], height: sides[1] };
  const needed = plane?.ranges ?? axes.map((axis) => axis.range);
  const fitting = needed.map((range, side) => sides[side] / span(range));
  const ranges = needed.map((range, side) => {
    const scale = camera.zoom * (choices.stretch ? fitting[side] : Math.min(...fitting));
    const centre = middle(range) + (side ? camera.y : -camera.x) / scale;
    const half = sides[side] / scale / 2;
    return /** @type {Range2} */ ([centre - half, centre + half]);
  });
  const x = placed(axes[0], ranges[0], box.left, box.width);
  const y = placed(axes[1], ranges[1], box.top + box.height, -box.height);
  return { panels: [{ box, x, y }], guides: [], ranges };
}

/** @type {typeof layout} */
function space({ axes, choices }, { zoom, turn, tilt, ...shift }, [width, height]) {
  const spans = axes.map((axis) => span(axis.range));
  const room = zoom * Math.min(width, height) * 0.85;
  const scales = spans.map((own) => room / (choices.stretch ? own : Math.max(...spans)));
  // The direction on screen of each axis: across, up and towards the viewer before any turn.
  const directions = [
    [Math.cos(turn), Math.sin(turn) * Math.sin(tilt)],
    [0, -Math.cos(tilt)],
    [-Math.sin(turn), Math.cos(turn) * Math.sin(tilt)],
  ];
  const origin = [width / 2 + shift.x, height / 2 + shift.y].map((centre, side) =>
    axes.reduce(
      (sum, axis, k) => sum - middle(axis.range) * scales[k] * directions[k][side],
      centre,
    )
  );
  const [x, y] = origin.map((offset, side) => {
    const [a, b, c] = axes.map((axis, k) => axis.unit * scales[k] * directions[k][side]);
    const [first, second, third] = axes.map((axis) => axis.scores);
    const values = new Float32Array(first.length);
    for (let point = 0; point < values.length; point++) {
      values[point] = a * first[point] + b * second[point] + c * third[point];
    }
    return { values, scale: 1, offset };
  });
  const guides = axes.map(({ range, name }, k) => {
    const [from, to] = range.map((
      end,
    ) => /** @type {Point} */ (origin.map((start, side) =>
      start + end * scales[k] * directions[k][side]
    )));
    return { from, to, text: name };
  });
  return { panels: [{ box: { left: 0, top: 0, width, height }, x, y }], guides };
}

/**
 * @param {Picture} picture
 * @param {Point} size
 * @returns {Layout}
 */
function pairs({ axes }, size) {
  const count = axes.length - 1;
  const [width, height] = size.map((side) => (side - PAIR_LABEL) / count - PAIR_GAP);
  const left = (/** @type {number} */ column) => PAIR_LABEL + column * (width + PAIR_GAP);
  const top = (/** @type {number} */ row) => 1 + row * (height + PAIR_GAP);
  /** @type {Layout} */
  const found = { panels: [], guides: [] };
  for (let row = 0; row < count; row++) {
    for (let column = 0; column <= row; column++) {
      const box = { left: left(column), top: top(row), width, height };
      const x = placed(axes[column], axes[column].range, box.left, width);
      const y = placed(axes[row + 1], axes[row + 1].range, box.top + height, -height);
      found.panels.push({ box, x, y });
    }
    /** @type {Point[]} */
    const [below, beside] = [[left(row) + width / 2, size[1] - 4], [12, top(row) + height / 2]];
    found.guides.push({ from: below, to: below, text: axes[row].name });
    found.guides.push({ from: beside, to: beside, text: axes[row + 1].name, upright: true });
  }
  return found;
}

/**
 * The panels a `share` of the way from one layout of the same points to another.
 * @param {Panel[]} from
 * @param {Panel[]} to
 * @param {number} share
 * @returns {Panel[]}
 */
export function between(from, to, share) {
  /** @param {Placement} start @param {Placement} end */
  const blend = (start, end) => {
    const values = new Float32Array(end.values.length);
    const a = start.scale * (1 - share), b = end.scale * share;
    for (let point = 0; point < values.length; point++) {
      values[point] = a * start.values[point] + b * end.values[point];
    }
    return { values, scale: 1, offset: start.offset * (1 - share) + end.offset * share };
  };
  return to.map(({ box, x, y }, k) => ({ box, x: blend(from[k].x, x), y: blend(from[k].y, y) }));
}
