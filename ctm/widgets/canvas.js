// Shows a Canvas's figure, and reports clicks, outlines, zooming and the room that it has.
// board.py puts the scripts that this one uses before it.

const CONFIG = {
  displayModeBar: false,
  showTips: false,
  doubleClick: false,
  showAxisDragHandles: false,
};

async function load(library) {
  const script = new Blob([library.get("script")], { type: "text/javascript" });
  const address = URL.createObjectURL(script);
  await import(address);
  URL.revokeObjectURL(address);
  return window.Plotly;
}

function listen(plot, canvas, lasso) {
  pointAtLabels(plot);
  plot.on("plotly_click", ({ points: [point], event }) => {
    if (lasso.dragged) return;
    const word = labelAt(plot, event) ?? point.customdata ?? null;
    const { panel, place } = panelUnder(plot, event.target); // Plotly's point may lag behind.
    const [x, y] = place([event.clientX, event.clientY]);
    canvas.send({ event: "click", x, y, panel, word });
  });
  plot.on("plotly_doubleclick", () => lasso.on || canvas.send({ event: "zoom", bounds: null }));
  plot.on("plotly_relayout", (change) => {
    if (!Object.keys(change).some((key) => key.includes("axis.range"))) return;
    const [bottom, top] = plot.layout.yaxis.range;
    canvas.send({ event: "zoom", bounds: [...plot.layout.xaxis.range, top, bottom] });
  });
}

// A slider would read a typed 1,000 as 1. This runs before it does.
function dropSeparators({ target, type, key }) {
  if (!target.matches?.(".ctm-board .widget-readout")) return;
  if (type === "keydown" && key !== "Enter") return;
  const typed = target.textContent.trim();
  const grouped = /^\d{1,3}([,.'\s]\d{3})+$/.test(typed);
  const plain = grouped ? typed.replace(/\D/g, "") : typed.replace(",", ".");
  if (plain !== typed) target.textContent = plain;
}

function part(parent, ...classes) {
  const made = parent.appendChild(document.createElement("div"));
  made.classList.add(...classes);
  return made;
}

async function render({ model, el }) {
  el.classList.add("ctm-easel");
  for (const type of ["keydown", "blur"]) addEventListener(type, dropSeparators, { capture: true });
  const pictures = part(el, "ctm-pictures");
  const frame = part(el, "ctm-canvas", "tex2jax_ignore", "mathjax_ignore");
  const plot = part(frame);
  plot.textContent = "Drawing…";
  const linked = (name) => model.widget_manager.get_model(model.get(name));
  const canvas = await linked("canvas");
  const Plotly = await (globalThis.ctmPlotly ??= linked("library").then(load));
  const lasso = new Lasso(plot, (points, panel) => canvas.send({ event: "select", points, panel }));
  let shown = "";
  let turn = Promise.resolve();

  async function draw() {
    const [figure, selecting] = [canvas.get("figure"), canvas.get("selecting")];
    if (figure === shown && selecting === lasso.on) return; // An earlier turn drew the latest.
    const first = !shown;
    [shown, lasso.on] = [figure, selecting];
    if (first) plot.textContent = "";
    const { data, layout } = JSON.parse(figure);
    await Plotly.react(plot, data, selecting ? { ...layout, dragmode: false } : layout, CONFIG);
    frame.classList.toggle("ctm-selecting", selecting);
    lasso.clear();
    if (first) {
      listen(plot, canvas, lasso);
      addPictureButtons(Plotly, plot, pictures);
      for (const button of pictures.children) button.className = "jupyter-button";
    }
    el.dispatchEvent(new Event("ctm-drawn", { bubbles: true }));
  }
  const redraw = () => (turn = turn.then(draw).catch((error) => console.error(error)));

  let timer;
  const resized = new ResizeObserver(() => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const { clientWidth: width, clientHeight: height } = frame;
      if (width) canvas.send({ event: "resize", width, height });
    }, 100);
  });
  resized.observe(frame);

  // Where the browser refuses, the text is still on the page to be copied by hand.
  const copy = (message) => navigator.clipboard?.writeText(message.copy).catch(() => {});
  canvas.on("msg:custom", copy);
  canvas.on("change", redraw);
  redraw();
  return () => {
    resized.disconnect();
    clearTimeout(timer);
    canvas.off("msg:custom", copy);
    canvas.off("change", redraw);
    Plotly.purge(plot);
  };
}

export default { render };
