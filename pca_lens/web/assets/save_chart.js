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

// In ASCII, so that a part's length is its size and no character is cut in two.
function asText(images) {
  const escaped = (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(images).replace(/[\u0080-\uffff]/g, escaped);
}

export default function ({ data, parentElement, setStateValue }) {
  if (data.show) return void show(parentElement.querySelector("img"), data);
  // A rerun calls this again, and must not save a file twice.
  const done = (globalThis.pcaLensDone ??= new Map());
  if (data.size) {
    const { serial, part, size } = data;
    if (done.get("serial") !== serial) {
      done.set("serial", serial).set("text", draw(data).then(asText).catch(() => "[]"));
    }
    done.get("text").then((text) =>
      setStateValue("drawn", { serial, part, text: text.slice(part * size, (part + 1) * size) })
    );
  } else if (done.get("saved") !== data.serial) {
    done.set("saved", data.serial);
    until(() => document.querySelector(`.st-key-${data.press} button:enabled`)).then((button) =>
      button.click()
    );
  }
}
