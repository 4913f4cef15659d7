// Plotly takes the label whose middle is nearest the pointer. At the ends of a long word, that is
// often a short neighbor. These go by the labels' boxes instead.

function pointAt(plot, { clientX: x, clientY: y }) {
  const holds = (element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return left <= x && x <= right && top <= y && y <= bottom;
  };
  if (![...plot.querySelectorAll(".nsewdrag")].some(holds)) return undefined; // Clipped from view.
  // Plotly binds each label to its point: `x`, `y`, and its customdata as `data`.
  return [...plot.querySelectorAll(".textpoint")].find(holds)?.__data__;
}

// Give the customdata of the label under the pointer, or null.
function labelAt(plot, event) {
  return pointAt(plot, event)?.data ?? null;
}

// Make plotly's own hovering and clicking treat any part of a label as its middle.
function pointAtLabels(plot) {
  function aim(event) {
    const point = pointAt(plot, event);
    if (point?.data !== undefined) Object.assign(event, { xval: point.x, yval: point.y });
  }
  for (const type of ["mousemove", "mouseover", "mousedown"]) {
    plot.addEventListener(type, aim, { capture: true });
  }
}
