// Small helpers for the page's elements.

/**
 * The element that the markup marks with `data-part`.
 * @param {ParentNode} root
 * @param {string} name
 */
export function part(root, name) {
  return /** @type {HTMLElement} */ (root.querySelector(`[data-part=${name}]`));
}

/** @type {WeakMap<Element, string>} */
const filledWith = new WeakMap();

/**
 * Sets markup that Python has escaped. Focus stays on the control of the same name.
 * @param {HTMLElement} element
 * @param {string} html
 */
export function fill(element, html) {
  if (filledWith.get(element) === html) return;
  filledWith.set(element, html);
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.innerHTML = html;
  const name = focused && focused !== element && focused.getAttribute("name");
  if (name) /** @type {HTMLElement?} */ (element.querySelector(`[name="${name}"]`))?.focus();
}

/**
 * Sets plain text, and repeats it as a tooltip for when it is cut short.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = element.title = text;
}

/**
 * Where a pointer is, in pixels from an element's corner.
 * @param {MouseEvent} event
 * @param {Element} element
 * @returns {Point}
 */
export function pointerIn(event, element) {
  const { left, top } = element.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/**
 * Calls `action` with the latest arguments, at most once for each frame.
 * @template {unknown[]} Arguments
 * @param {(...values: Arguments) => void} action
 * @returns {(...values: Arguments) => void}
 */
export function eachFrame(action) {
  let frame = 0;
  return (...values) => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => action(...values));
  };
}
