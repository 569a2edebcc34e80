// "Find a row": a combobox over the rows' names, blind to case and accents.

import { part } from "./dom.js";

const MAX_MATCHES = 8;

/** @param {string} text */
const folded = (text) =>
  text.toLowerCase().normalize("NFKD").replace(/\p{M}/gu, "").replace(
    /[đðłøı]/g,
    (letter) => "ddloi"["đðłøı".indexOf(letter)],
  );

/** @type {WeakMap<string[], string[]>} */
const foldedNames = new WeakMap();

/**
 * Folds the names once, which is worth doing before anyone types.
 * @param {string[]} names
 */
export function searchable(names) {
  if (!foldedNames.has(names)) foldedNames.set(names, folded(names.join("\n")).split("\n"));
  return foldedNames.get(names) ?? [];
}

/**
 * The first few rows that match: whole names, then beginnings, then any part.
 * @param {string[]} names
 * @param {string} query
 */
function matches(names, query) {
  const sought = folded(query.trim()), all = searchable(names);
  /** @type {number[][]} */
  const ranks = [[], [], []];
  for (let row = 0; sought && row < all.length; row++) {
    const start = all[row].indexOf(sought);
    const rank = start < 0 ? null : ranks[all[row] === sought ? 0 : start ? 2 : 1];
    if (rank && rank.length < MAX_MATCHES) rank.push(row);
  }
  return ranks.flat().slice(0, MAX_MATCHES);
}

/**
 * @param {HTMLElement} holder
 * @param {{names(): string[], found(row: number): void}} on
 */
export function listenToSearch(holder, on) {
  const field = /** @type {HTMLInputElement} */ (holder.querySelector("input"));
  const list = part(holder, "matches"), nothing = part(holder, "nothing");
  let rows = /** @type {number[]} */ ([]), active = 0;

  const show = () => {
    const names = rows.length ? on.names() : [];
    list.replaceChildren(...rows.map((row, place) => {
      const option = document.createElement("li");
      Object.assign(option, {
        id: `${list.id}-${place}`,
        role: "option",
        textContent: names[row],
      });
      option.ariaSelected = String(place === active);
      // Not on click, which would come after the field has lost the focus and closed the list.
      option.onpointerdown = (event) => (event.preventDefault(), choose(row));
      return option;
    }));
    list.hidden = !rows.length;
    field.ariaExpanded = String(!list.hidden);
    field.setAttribute("aria-activedescendant", list.children[active]?.id ?? "");
  };
  const close = () => {
    rows = [];
    nothing.hidden = true;
    show();
  };
  const search = () => {
    [rows, active] = [matches(on.names(), field.value), 0];
    nothing.hidden = rows.length > 0 || !field.value.trim();
    show();
  };
  /** @param {number} row */
  const choose = (row) => {
    field.value = on.names()[row];
    close();
    on.found(row);
  };

  field.addEventListener("focus", () => setTimeout(() => searchable(on.names())));
  field.addEventListener("input", search);
  field.addEventListener("blur", close);
  field.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || !(step || event.key === "Enter")) return;
    event.preventDefault();
    if (!rows.length) search();
    if (!rows.length) return;
    if (!step) return choose(rows[active]);
    active = (active + step + rows.length) % rows.length;
    show();
  });
}
