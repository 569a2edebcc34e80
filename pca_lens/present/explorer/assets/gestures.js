// What the mouse, a finger and the keys do on the projection.

import { eachFrame, part, pointerIn } from "./dom.js";
import { homeCamera } from "./panels.js";
import { inside } from "./points.js";

const REACH = { mouse: 12, touch: 24 };
const MIN_DRAG = 5, ZOOM_STEP = 1.5, KEY_STEP = 40, RADIANS_A_PIXEL = 0.01;

/**
 * A nearly straight drag stands for the box between its ends, and any other for a lasso.
 * @param {Point[]} path
 * @param {string} tool
 * @returns {Point[]}
 */
function outlineOf(path, tool) {
  const [x0, y0] = path[0], [x1, y1] = path[path.length - 1];
  const walked = path.slice(1).reduce(
    (sum, [x, y], k) => sum + Math.hypot(x - path[k][0], y - path[k][1]),
    0,
  );
  const isBox = tool === "box" ||
    (tool !== "lasso" && walked < 1.15 * Math.hypot(x1 - x0, y1 - y0));
  return isBox ? [[x0, y0], [x1, y0], [x1, y1], [x0, y1]] : path;
}

/**
 * @param {import("./projection.js").Projection} projection
 * @param {{
 *   hover(point: number, place: Point): void,
 *   pick(point: number, adds: boolean): void,
 *   select(holds: (point: number) => boolean, adds: boolean): void,
 * }} on
 */
export function listenToGestures(projection, on) {
  const { stage, figure } = projection, move = eachFrame(() => projection.move());
  /** @type {{path: Point[], tool: string, isDrag: boolean}?} */
  let press = null;
  const isSpace = () => projection.picture?.axes.length === 3 && !projection.picture.choices.pairs;
  const hover = eachFrame((/** @type {Point?} */ place) =>
    on.hover(place ? projection.pointAt(place, REACH.mouse) : -1, place ?? [0, 0])
  );

  /** @param {string} tool @param {number} across @param {number} down */
  const push = (tool, across, down) => {
    const { camera } = projection;
    if (tool === "turn") {
      camera.turn -= across * RADIANS_A_PIXEL;
      camera.tilt += down * RADIANS_A_PIXEL;
    } else Object.assign(camera, { x: camera.x + across, y: camera.y + down });
    move();
  };
  /** @type {Record<string, () => void>} */
  const zooms = {
    "+": () => projection.zoom(ZOOM_STEP),
    "-": () => projection.zoom(1 / ZOOM_STEP),
    "0": () => projection.camera = homeCamera(),
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.button > 1 || !event.isPrimary) return;
    const pans = event.button === 1 || event.altKey;
    const tool = pans ? "move" : stage.dataset.tool || (isSpace() ? "turn" : "");
    press = { path: [pointerIn(event, stage)], tool, isDrag: false };
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    const place = pointerIn(event, stage);
    hover(press ? null : place);
    if (!press || !event.isPrimary) return;
    const { path, tool } = press, last = path[path.length - 1];
    press.isDrag ||= Math.hypot(place[0] - last[0], place[1] - last[1]) > MIN_DRAG;
    if (!press.isDrag) return;
    path.push(place);
    if (tool === "move" || tool === "turn") push(tool, place[0] - last[0], place[1] - last[1]);
    else projection.mark({ path: outlineOf(path, tool) });
  });
  stage.addEventListener("pointerup", (event) => {
    if (!press) return;
    const { path } = projection.marks, start = press.path[0];
    const panel = projection.panelAt(start) ??
      press.path.map((place) => projection.panelAt(place)).find(Boolean);
    if (!press.isDrag) {
      const point = projection.pointAt(
        start,
        event.pointerType === "touch" ? REACH.touch : REACH.mouse,
      );
      on.pick(point, event.shiftKey);
    } else if (path.length && panel) on.select(inside(panel, path), event.shiftKey);
  });
  stage.addEventListener("lostpointercapture", () => {
    press = null;
    projection.mark({ path: [] });
  });
  stage.addEventListener("pointerleave", () => hover(null));
  stage.addEventListener("dblclick", () => (zooms[0](), move()));
  stage.addEventListener("wheel", (event) => {
    // At its full extent, the picture lets the wheel scroll the page down.
    if (projection.picture?.choices.pairs || (event.deltaY > 0 && projection.camera.zoom <= 1)) {
      return;
    }
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1) * (event.ctrlKey ? 4 : 1);
    projection.zoom(Math.exp(-pixels / 400), pointerIn(event, stage));
    if (projection.camera.zoom <= 1) Object.assign(projection.camera, { zoom: 1, x: 0, y: 0 });
    move();
  }, { passive: false });
  stage.addEventListener("keydown", (event) => {
    const step =
      { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[event.key];
    const zoom = zooms[event.key.replace("=", "+")];
    if (event.ctrlKey || event.metaKey || !(step || zoom || event.key === "Enter")) return;
    event.preventDefault();
    if (step) return push(isSpace() ? "turn" : "move", step[0] * KEY_STEP, step[1] * KEY_STEP);
    if (zoom) return (zoom(), move());
    const [panel] = projection.panels, { left, top, width, height } = panel.box;
    on.select(
      inside(panel, outlineOf([[left, top], [left + width, top + height]], "box")),
      event.shiftKey,
    );
  });

  const tools = part(figure, "tools");
  tools.addEventListener("click", (event) => {
    const { tool, zoom } = /** @type {Element} */ (event.target).closest("button")?.dataset ?? {};
    if (zoom) return (zooms[zoom](), move());
    if (!tool) return;
    stage.dataset.tool = stage.dataset.tool === tool ? "" : tool;
    for (const button of tools.querySelectorAll("[data-tool]")) {
      button.ariaPressed = String(button.getAttribute("data-tool") === stage.dataset.tool);
    }
  });
}
