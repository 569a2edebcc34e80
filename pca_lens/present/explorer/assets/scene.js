// The parts of a scene that have arrived, and the picture that they make for some choices.

const ARRAYS = { float32: Float32Array, uint32: Uint32Array, uint8: Uint8Array };

/**
 * Reads what bundle.py packed.
 * @param {Uint8Array} bytes
 * @returns {{index?: Index, parts: Record<string, unknown>}}
 */
export function unpack(bytes) {
  // A copy, since typed arrays must be aligned and these bytes need not be.
  const { buffer } = new Uint8Array(bytes);
  const length = new DataView(buffer).getUint32(0, true);
  const content = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  for (const [path, type, offset, count] of content.arrays) {
    const holder = path.slice(0, -1).reduce(
      (/** @type {Record<string, object>} */ outer, /** @type {string} */ key) => outer[key],
      content.parts,
    );
    const Type = ARRAYS[/** @type {keyof ARRAYS} */ (type)];
    holder[path.at(-1)] = new Type(buffer, 4 + length + offset, count);
  }
  return content;
}

export class Scene {
  parts = /** @type {Map<string, any>} */ (new Map());

  /** @param {Record<string, unknown>} parts */
  add(parts) {
    for (const [key, value] of Object.entries(parts)) {
      if (!this.parts.has(key)) this.parts.set(key, value);
    }
  }

  /**
   * Forgets the parts of earlier scenes, and returns the keys of the others.
   * @param {Index} index
   */
  prune(index) {
    for (const key of this.parts.keys()) {
      if (!index.stems.some((stem) => key.startsWith(stem))) this.parts.delete(key);
    }
    return [...this.parts.keys()];
  }

  /**
   * Returns null while a part that the picture cannot do without is missing.
   * @param {Index} index
   * @param {Choices} choices
   * @returns {Picture?}
   */
  picture(index, choices) {
    const get = (/** @type {unknown[]} */ ...words) => this.parts.get(words.join("|"));
    const key = index.fits[String(choices.standardize)], fit = get(key, "fit");
    const line = choices.rule ? fit?.rule : fit?.targets[choices.target];
    const kept = fit && line && get(key, "kept", line.kept);
    if (!kept) return null;
    const components = choices.pairs
      ? Array.from({ length: kept.pairs }, (_, place) => place + 1)
      : [choices.x, choices.y, choices.z].slice(0, choices.three_d ? 3 : 2);
    const axes = components.map((number) => get(kept.axes, number));
    const loadings = get(kept.loadings), rows = get(fit.rows, "rows");
    const colour = get(fit.rows, "colour", choices.colour);
    if (![loadings, rows, colour, ...axes].every(Boolean)) return null;
    const plane = choices.pairs ? "pairs" : components;
    const [outlined, bare] = [choices.colour, ""].map((by) => [kept.planes, plane, by].join("|"));
    const planeKey = get(outlined) ? outlined : bare;
    const optional = {
      plane: get(planeKey),
      noise: get(key, "noise"),
      names: get(fit.rows, "names"),
      options: get(kept.axes, "options"),
    };
    return {
      ...{ choices, key, fit, line, kept, loadings, components, axes, rows, colour, planeKey },
      ...optional,
    };
  }
}
