// In a saved page, swap in labels that were laid out for the zoom that the reader has reached.
// Only their places and words change, so the figure keeps whatever look it was given.
function reveal(plot, layers) {
  const span = ([from, to]) => Math.abs(to - from);
  const within = (value, { range }) => (value - range[0]) * (value - range[1]) <= 0;
  const { bounds, note } = plot.layout.meta.zoom;
  const first = { data: plot.data, annotations: plot.layout.annotations ?? [] };

  function moved(trace, labels, { xaxis, yaxis }) {
    if (!labels) return trace;
    const { x, y, hovertext } = labels;
    if (labels.mode !== "text") return { ...trace, x, y, hovertext };
    // Thousands of labels out of sight would only slow the drawing down.
    const cut = (values) => values?.filter((_, i) => within(x[i], xaxis) && within(y[i], yaxis));
    const textfont = { ...trace.textfont };
    if (Array.isArray(textfont.weight)) textfont.weight = cut(labels.textfont.weight);
    const words = { text: cut(labels.text), hovertext: cut(hovertext) };
    return { ...trace, ...words, x: cut(x), y: cut(y), textfont };
  }

  function update() {
    const { layout } = plot;
    const across = span(bounds.slice(0, 2)) / span(layout.xaxis.range);
    const down = span(bounds.slice(2)) / span(layout.yaxis.range);
    const layer = layers.findLast(({ times }) => times <= Math.min(across, down) * 1.01);
    const data = first.data.map((trace, i) => ({
      ...moved(trace, layer?.traces[trace.meta], layout),
      visible: plot.data[i].visible ?? true,
    }));
    const annotations = first.annotations.map((one) => ({
      ...one,
      text: one.text?.replace(note, layer?.note ?? note),
    }));
    Plotly.react(plot, data, { ...layout, annotations });
  }

  plot.on("plotly_relayout", update);
  update(); // The figure may have been given a narrower range.
}
