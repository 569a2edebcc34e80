// The browser draws the picture, so the server needs no browser of its own.
export default function ({ data, parentElement }) {
  for (const button of parentElement.querySelectorAll("button")) {
    const format = button.value;
    button.textContent = data.labels[format];
    button.onclick = () => {
      const chart = document.querySelector(`.st-key-${data.container} .js-plotly-plot`);
      const scale = format === "png" ? data.pngScale : 1;
      if (chart) window.Plotly.downloadImage(chart, { ...data.image, format, scale });
    };
  }
}
