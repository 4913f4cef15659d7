// In a saved page, fit a word map to the screen, and swap in labels that were laid out for the
// zoom that the reader has reached. Only their places and words change, so the figure keeps
// whatever look it was given. After each drawing, `drawn` is told what a narrow screen leaves out.
function reveal(plot, otherLayers, room, drawn) {
  const NARROW_MARGIN = 2;
  const DEEPEST = 32;
  const within = (value, from, to) => (value - from) * (value - to) <= 0;
  const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
  const spans = ([left, right, top, bottom]) => [right - left, bottom - top];
  const first = { ...structuredClone(plot.layout), data: plot.data };
  const { bounds, note } = first.meta.zoom;
  const { l = 0, r = 0, t = 0, b = 0 } = first.margin;
  const [fullWidth, fullHeight] = [first.width - l - r, first.height - t - b];
  const own = { times: 1, note, traces: Object.fromEntries(first.data.map((t) => [t.meta, t])) };
  const layers = [...otherLayers, own].sort((one, other) => one.times - other.times);
  const ranges = ({ xaxis, yaxis }) => [...xaxis.range, yaxis.range[1], yaxis.range[0]];
  let part = ranges(first); // Left, right, top and bottom. The figure may start narrower.
  let chosen, frame;

  const shrinking = () => (room() < first.width ? (room() - 2 * NARROW_MARGIN) / fullWidth : 1);
  const zoomed = () => Math.min(...spans(bounds).map((span, i) => span / spans(part)[i]));
  const layerAt = (times) => layers.findLast((one) => one.times <= times * 1.01) ?? layers[0];
  const inView = (x, y) => within(x, part[0], part[1]) && within(y, part[2], part[3]);

  function labelOf({ row }, { traces }) {
    for (const { customdata, x, y, text, textfont } of Object.values(traces)) {
      const i = text ? (customdata?.indexOf?.(row) ?? -1) : -1;
      if (i >= 0) return { x: x[i], y: y[i], text: text[i], font: { size: textfont?.size } };
    }
  }

  function moved(trace, layer) {
    const labels = layer !== own && layer.traces[trace.meta];
    if (!labels) return trace;
    const { x, y, hovertext } = labels;
    if (labels.mode !== "text") return { ...trace, x, y, hovertext };
    // Thousands of labels out of sight would only slow the drawing down.
    const cut = (values) => values?.filter((_, i) => inView(x[i], y[i]));
    const textfont = { ...trace.textfont, size: labels.textfont.size };
    if (Array.isArray(textfont.weight)) textfont.weight = cut(labels.textfont.weight);
    const words = { text: cut(labels.text), customdata: cut(labels.customdata) };
    return { ...trace, ...words, hovertext: cut(hovertext), x: cut(x), y: cut(y), textfont };
  }

  // Cover the chosen word's label, or point to its node if there is no room for one.
  function highlight(layer) {
    const label = labelOf(chosen, layer);
    const text = chosen.label.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
    const place = label ?? { x: chosen.x, y: chosen.y, text };
    const look = { bgcolor: "#ffef9e", bordercolor: "#c99700", borderpad: 0, showarrow: !label };
    return { ...place, ...look };
  }

  function figure(scale) {
    const layer = layerAt(scale * Math.max(1, zoomed()));
    const data = first.data.map((trace, i) => ({
      ...moved(trace, layer),
      visible: plot.data[i].visible ?? true,
    }));
    const { width, height, margin, title, showlegend } = first;
    const layout = { ...plot.layout, width, height, margin, title, showlegend };
    layout.xaxis = { ...layout.xaxis, range: part.slice(0, 2), autorange: false };
    layout.yaxis = { ...layout.yaxis, range: [part[3], part[2]], autorange: false };
    layout.annotations = (first.annotations ?? []).map((one) =>
      note ? { ...one, text: one.text?.replace(note, layer.note) } : { ...one },
    );
    if (chosen) layout.annotations.push(highlight(layer));
    if (scale < 1) {
      const edge = NARROW_MARGIN;
      Object.assign(layout, { title: { text: "" }, showlegend: false, width: room() });
      layout.height = Math.round(fullHeight * scale) + 2 * edge;
      layout.margin = { l: edge, r: edge, t: edge, b: edge, autoexpand: false };
      layout.annotations = layout.annotations.filter(({ name }) => name !== "caption");
    }
    return { data, layout, note: layer.note };
  }

  function draw() {
    const { data, layout, note: hidden } = figure(shrinking());
    Plotly.react(plot, data, layout);
    plot.style.touchAction = zoomed() > 1.01 ? "none" : "pan-y"; // A whole map scrolls the page.
    const caption = first.annotations?.find(({ name }) => name === "caption")?.text ?? "";
    drawn(shrinking() < 1, `${caption.replace(note, "")} ${hidden}`);
  }

  // Show a part of this size, with the point (x, y) at the fractions `at`, inside the map.
  function showPart(sizes, point, at) {
    part = sizes.flatMap((size, i) => {
      const whole = spans(bounds)[i];
      const span = clamp(size, whole / DEEPEST, whole);
      const start = clamp(point[i] - at[i] * span, bounds[2 * i], bounds[2 * i + 1] - span);
      return [start, start + span];
    });
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  // Magnify, and bring what is at one pair of fractions of the plot to another.
  function zoom(factor, from = [0.5, 0.5], to = from) {
    const point = spans(part).map((span, i) => part[2 * i] + from[i] * span);
    showPart(spans(part).map((span) => span / factor), point, to);
  }

  // Highlight a word, or none, and zoom in as far as its label needs.
  function choose(word) {
    chosen = word;
    const now = shrinking() * Math.max(1, zoomed());
    const label = word && labelOf(word, layerAt(now));
    if (!word || (label && inView(label.x, label.y))) return draw();
    const layer = layers.find((one) => one.times > now && labelOf(word, one)) ?? layers.at(-1);
    const times = (label ? now : layer.times) / shrinking();
    const { x, y } = label ?? labelOf(word, layer) ?? word;
    showPart(spans(bounds).map((span) => span / times), [x, y], [0.5, 0.5]);
  }

  plot.on("plotly_relayout", () => {
    part = ranges(plot.layout);
    draw();
  });
  addEventListener("resize", draw);
  draw();
  return { zoom, choose, atFullSize: () => figure(1) };
}
