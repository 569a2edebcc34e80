// Tells the server what only the browser knows, and only when the server has it wrong.
const NARROW_BELOW = 1100;
const GLANCE_MS = 400;

export default function ({ data, parentElement, setStateValue }) {
  // Screen readers choose their voice by this, and Streamlit always writes "en".
  document.documentElement.lang = data.language;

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
