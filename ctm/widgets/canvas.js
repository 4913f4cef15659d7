// Shows the plotly figure in the model's `figure`, and reports clicks, zooming and its own width.

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  showTips: false,
  doubleClick: false,
  showAxisDragHandles: false,
  modeBarButtons: [["toImage"]],
  toImageButtonOptions: { filename: "map", scale: 2 },
};

async function library() {
  if (!globalThis.ctmPlotly) {
    await new Promise((ready) => addEventListener("ctm-plotly", ready, { once: true }));
  }
  return globalThis.ctmPlotly;
}

function listen(plot, model) {
  plot.on("plotly_click", ({ points: [point] }) => {
    const panel = Number(point.fullData.xaxis.slice(1) || 1) - 1;
    model.send({ event: "click", x: point.x, y: point.y, panel, word: point.customdata ?? null });
  });
  plot.on("plotly_doubleclick", () => model.send({ event: "zoom", bounds: null }));
  plot.on("plotly_relayout", (change) => {
    if (!Object.keys(change).some((key) => key.includes("axis.range"))) return;
    const [bottom, top] = plot.layout.yaxis.range;
    model.send({ event: "zoom", bounds: [...plot.layout.xaxis.range, top, bottom] });
  });
}

function render({ model, el }) {
  el.classList.add("ctm-canvas", "tex2jax_ignore", "mathjax_ignore");
  const plot = el.appendChild(document.createElement("div"));
  plot.textContent = "Drawing…";
  let shown = "";
  let turn = Promise.resolve();

  async function draw() {
    const Plotly = await library();
    const figure = model.get("figure");
    if (figure === shown) return; // An earlier turn has already drawn the latest.
    const first = !shown;
    shown = figure;
    if (first) plot.textContent = "";
    await Plotly.react(plot, { ...JSON.parse(figure), config: CONFIG });
    if (first) listen(plot, model);
    el.dispatchEvent(new Event("ctm-drawn", { bubbles: true }));
  }
  const redraw = () => (turn = turn.then(draw).catch((error) => console.error(error)));

  let timer;
  const resized = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (el.clientWidth) model.send({ event: "resize", width: el.clientWidth });
    }, 100);
  });
  resized.observe(el);

  // Where the browser refuses, the text is still on the page to be copied by hand.
  const copy = (message) => navigator.clipboard?.writeText(message.copy).catch(() => {});
  model.on("msg:custom", copy);
  model.on("change:figure", redraw);
  redraw();
  return () => {
    resized.disconnect();
    clearTimeout(timer);
    model.off("msg:custom", copy);
    model.off("change:figure", redraw);
    globalThis.ctmPlotly?.purge(plot);
  };
}

export default { render };
