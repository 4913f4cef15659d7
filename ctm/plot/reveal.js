// In a saved page, swap in labels that were laid out for the zoom that the reader has reached.
function reveal(plot, layers) {
  const span = (axis) => Math.abs(axis.range[1] - axis.range[0]);
  const within = (value, { range }) => (value - range[0]) * (value - range[1]) <= 0;
  const whole = { xaxis: span(plot.layout.xaxis), yaxis: span(plot.layout.yaxis) };
  const first = { figure: { data: plot.data, layout: { annotations: plot.layout.annotations } } };

  // Thousands of labels out of sight would only slow the drawing down.
  function inSight(trace, { xaxis, yaxis }) {
    if (trace.mode !== "text") return { ...trace };
    const seen = (_, i) => within(trace.x[i], xaxis) && within(trace.y[i], yaxis);
    const cut = (entries) =>
      Object.fromEntries(Object.entries(entries).map(([k, v]) => [k, v?.filter?.(seen) ?? v]));
    return { ...cut(trace), textfont: cut(trace.textfont) };
  }

  plot.on("plotly_relayout", () => {
    const { layout } = plot;
    const zoom = Math.min(whole.xaxis / span(layout.xaxis), whole.yaxis / span(layout.yaxis));
    const { figure } = layers.findLast(({ times }) => times <= zoom * 1.01) ?? first;
    const data = figure.data.map((trace, i) => ({
      ...inSight(trace, layout),
      visible: plot.data[i]?.visible ?? true,
    }));
    Plotly.react(plot, data, { ...layout, annotations: figure.layout.annotations });
  });
}
