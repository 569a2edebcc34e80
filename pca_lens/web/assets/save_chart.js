// The visitor's browser draws the pictures, so the server needs no browser of its own.
const PATIENCE_MS = 60000;

async function until(find) {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end;) {
    const found = find();
    if (found) return found;
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  throw new Error("timed out");
}

async function picture(json, options) {
  const figure = JSON.parse(json), { width, height } = figure.layout;
  return (await until(() => globalThis.Plotly)).toImage(figure, { width, height, ...options });
}

async function show(image, { show: json, mm, name }) {
  Object.assign(image, { alt: name, hidden: false });
  if (image.wanted === mm + json) return;
  const wanted = (image.wanted = mm + json);
  const svg = await picture(json, { format: "svg", imageDataOnly: true });
  if (image.wanted !== wanted) return;
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
  image.style.width = `${mm}mm`;
}

async function draw({ figures, draw: orders }) {
  const images = [];
  for (const [chart, format, scale] of orders) {
    const options = { format, scale: format === "png" ? scale : 1, imageDataOnly: true };
    images.push(await picture(figures[chart], options));
  }
  return images;
}

export default function ({ data, parentElement, setStateValue }) {
  if (data.show) return void show(parentElement.querySelector("img"), data);
  // A rerun calls this again, and must not save a file twice.
  const done = (globalThis.pcaLensDone ??= new Map());
  if (data.draw) {
    if (done.get("serial") !== data.serial) {
      done.set("serial", data.serial).set("images", draw(data).catch(() => []));
    }
    done.get("images").then((images) => setStateValue("drawn", { serial: data.serial, images }));
  } else if (done.get("saved") !== data.serial) {
    done.set("saved", data.serial);
    until(() => document.querySelector(`.st-key-${data.press} button:enabled`)).then((button) =>
      button.click()
    );
  }
}
