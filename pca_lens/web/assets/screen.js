// Tells the server what only the browser knows, and only when the server has it wrong.
const NARROW_BELOW = 1100;
const GLANCE_MS = 400;

let pressed;

/** Stops the second half of a double click from pressing a button that the first half put there. */
function guardDoubleClick(event) {
  const label = event.target.closest?.("button")?.textContent;
  if (event.detail <= 1) pressed = label;
  else if (label && label !== pressed) event.stopPropagation();
}

export default function ({ data, parentElement, setStateValue }) {
  // Screen readers choose their voice by this, and Streamlit always writes "en".
  document.documentElement.lang = data.language;
  document.addEventListener("click", guardDoubleClick, true);

  const probe = parentElement.querySelector("span");
  let known = JSON.stringify([data.dark, data.narrow]);
  const glance = () => {
    if (!probe.isConnected) return;
    const [red, green, blue] = getComputedStyle(probe).color.match(/[\d.]+/g).map(Number);
    const screen = { dark: red + green + blue > 384, narrow: globalThis.innerWidth < NARROW_BELOW };
    const seen = JSON.stringify([screen.dark, screen.narrow]);
    if (seen !== known) setStateValue("screen", screen);
    known = seen;
  };
  // A change of theme fires no event.
  clearInterval(probe.timer);
  probe.timer = setInterval(glance, GLANCE_MS);
  glance();
  return () => clearInterval(probe.timer);
}
