// Rows as the person meets them: the tooltip, the search, a selection, and the panel that answers.

import { fill, part } from "./dom.js";
import { listenToGestures } from "./gestures.js";
import { listenToSearch } from "./search.js";
import { Selection } from "./selection.js";

export class Rows {
  selection = new Selection();
  /** @type {Index["answer"]} */
  #answer;
  /** @type {RowsPart | undefined} */
  #rows;
  /** @type {WeakMap<RowsPart, string[]>} */
  #numbered = new WeakMap();

  /**
   * @param {HTMLElement} root
   * @param {import("./projection.js").Projection} projection
   * @param {Host} host
   */
  constructor(root, projection, host) {
    this.root = root;
    this.projection = projection;
    this.host = host;
    listenToGestures(projection, {
      hover: (point, place) => this.#tell(point, place, "tooltip"),
      pick: (point, adds) => this.#pick(point, adds),
      select: (holds, adds) => this.#select(holds, adds),
    });
    listenToSearch(part(root, "search"), {
      names: () => this.#names(),
      found: (row) => this.#open(row),
    });
    root.addEventListener("click", (event) => {
      const { group, row, close, compare } =
        /** @type {Element} */ (event.target).closest("button")?.dataset ?? {};
      const codes = projection.picture?.colour.codes, analysed = projection.picture?.rows.states;
      if (group) {
        this.#select(
          (point) => codes?.[point] === Number(group) && analysed?.[point] !== 2,
          event.shiftKey,
        );
      }
      if (row) this.#open(Number(row));
      if (close !== undefined) this.clear();
      if (compare !== undefined) (this.selection.current = 2, this.#panel());
    });
  }

  /** @param {Index["answer"]} answer */
  draw(answer) {
    const rows = this.projection.picture?.rows;
    this.#answer = answer;
    if (rows !== this.#rows && this.selection.question) this.#light();
    this.#rows = rows;
    this.#panel();
  }

  clear() {
    if (!this.selection.question) return;
    const hadFocus = part(this.root, "panel").contains(document.activeElement);
    this.selection.clear();
    this.#changed();
    if (hadFocus) this.projection.stage.focus();
  }

  /** @param {number} point @param {boolean} adds */
  #pick(point, adds) {
    const rows = this.projection.picture?.rows, isAdding = adds || this.selection.current > 1;
    if (!rows || point < 0) return isAdding || this.clear();
    if (isAdding) return this.#select((other) => other === point, adds);
    this.#open(rows.positions?.[point] ?? point);
  }

  /** @param {number} row Its place in the table. It need not be drawn. */
  #open(row) {
    this.selection.pick(row);
    this.#changed();
  }

  /** @param {(point: number) => boolean} holds @param {boolean} adds */
  #select(holds, adds) {
    if (this.projection.picture) this.selection.select(this.projection.picture.rows, holds, adds);
    this.#changed();
  }

  #changed() {
    this.#light();
    this.#panel();
    this.host.asked?.();
  }

  #light() {
    const { projection, selection } = this;
    const mask = projection.picture && selection.mask(projection.picture.rows);
    if (!mask && !projection.selection.mask) return;
    projection.selection = { mask, areTwo: selection.question?.selections?.length === 2 };
    projection.paint();
  }

  /** Until the answer comes, and where there is no server, it says what the browser knows. */
  #panel() {
    const { question, row, current } = this.selection, panel = part(this.root, "panel");
    const answer = this.#answer?.question === question?.id ? this.#answer : undefined;
    const point = this.#pointOf(row), lead = part(panel, "lead");
    this.projection.mark({
      row: point,
      neighbours: (answer?.neighbours ?? []).map((near) => this.#pointOf(near)),
    });
    panel.hidden = !question;
    panel.classList.toggle("comparing", current > 1 && question?.selections?.length === 1);
    panel.ariaBusy = String(Boolean(question && !answer && this.host.asked));
    lead.hidden = Boolean(answer);
    fill(part(panel, "answer"), answer?.html ?? "");
    if (!question || answer) return;
    if (point >= 0) return this.#tell(point, null, "lead");
    if (row >= 0) return void (lead.textContent = this.#nameOf(row));
    lead.textContent =
      lead.dataset.count?.replace("{count}", this.#written(this.selection.count, 21)) ?? "";
  }

  /** @param {number} point @param {Point?} place @param {string} where */
  #tell(point, place, where) {
    const { picture, plot } = this.projection, holder = part(this.root, where);
    holder.hidden = !picture || point < 0;
    if (!picture || point < 0) return;
    const lines = [picture.colour.cells, picture.rows.cells].flatMap((cells) => {
      const value = cells?.values[point] ?? NaN;
      return cells ? [`${cells.title}: ${cells.texts?.[value] ?? this.#written(value, 7)}`] : [];
    });
    for (const { name, scores, unit } of picture.axes) {
      lines.push(`${name}: ${this.#written(scores[point] * unit, 3)}`);
    }
    const textContent = this.#nameOf(picture.rows.positions?.[point] ?? point);
    const name = Object.assign(document.createElement("b"), { textContent });
    holder.replaceChildren(name, ["", ...lines].join("\n"));
    if (!place) return;
    const [x, y] = place.map((pixel, side) =>
      pixel > plot.size[side] / 2 ? "calc(-100% - 12px)" : "12px"
    );
    holder.style.cssText = `left:${place[0]}px;top:${place[1]}px;translate:${x} ${y}`;
  }

  /** @param {number} value @param {number} maximumSignificantDigits */
  #written(value, maximumSignificantDigits) {
    return Number.isNaN(value)
      ? "–"
      : value.toLocaleString(this.root.lang, { maximumSignificantDigits });
  }

  /** @param {number} row */
  #pointOf(row) {
    return row < 0 ? -1 : this.projection.picture?.rows.positions?.indexOf(row) ?? row;
  }

  /** @param {number} row */
  #nameOf(row) {
    const { names, rows } = /** @type {Picture} */ (this.projection.picture);
    return names?.[row] ?? rows.unnamed.replace("{number}", String(row + 1));
  }

  #names() {
    const { picture } = this.projection;
    if (!picture || picture.names) return picture?.names ?? [];
    const names = this.#numbered.get(picture.rows) ??
      Array.from({ length: picture.rows.total }, (_, row) => this.#nameOf(row));
    this.#numbered.set(picture.rows, names);
    return names;
  }
}
