// A free outline, dragged over a panel. Plotly's own lasso does not work where ranges are fixed.

const SLIP = 8; // Pixels that the pointer may move during a click.

// Give the number, from 0, of the panel that plotly's element `cover` lies over, and a function
// from the window's pixels to that panel's coordinates.
function panelUnder(plot, cover) {
  const suffix = cover.dataset.subplot.match(/\d*$/)[0]; // "xy", "x2y2" and so on.
  const box = cover.getBoundingClientRect();
  const along = (axis, fraction) => {
    const [from, to] = plot.layout[axis + suffix].range;
    return from + fraction * (to - from);
  };
  const place = ([x, y]) => [
    along("xaxis", (x - box.left) / box.width),
    along("yaxis", (box.bottom - y) / box.height),
  ];
  return { panel: Number(suffix || 1) - 1, place };
}

class Lasso {
  on = false;
  dragged = false; // Whether the latest press drew an outline, and so was no click.

  // `done` gets the outline's points in the figure's coordinates, and its panel.
  constructor(plot, done) {
    plot.insertAdjacentHTML("afterend", '<svg class="ctm-outline"><polygon /></svg>');
    Object.assign(this, { plot, done, outline: plot.nextSibling.firstChild });
    plot.addEventListener("pointerdown", (event) => this.#start(event));
  }

  clear() {
    this.outline.removeAttribute("points");
  }

  #start(press) {
    this.dragged = false;
    if (!this.on || press.button || press.shiftKey || !press.target.matches(".nsewdrag")) return;
    const box = press.target.getBoundingClientRect();
    const paper = this.plot.getBoundingClientRect();
    const { panel, place } = panelUnder(this.plot, press.target);
    const inside = ({ clientX, clientY }) => [
      Math.min(Math.max(clientX, box.left), box.right),
      Math.min(Math.max(clientY, box.top), box.bottom),
    ];
    const pixels = [inside(press)];

    const extend = (move) => {
      pixels.push(inside(move));
      this.dragged ||= Math.hypot(move.x - press.x, move.y - press.y) > SLIP;
      const drawn = pixels.map(([x, y]) => [x - paper.left, y - paper.top]);
      if (this.dragged) this.outline.setAttribute("points", drawn.join(" "));
    };
    const finish = ({ type }) => {
      dragging.abort();
      if (type === "pointercancel" || !this.dragged || pixels.length < 3) return this.clear();
      this.done(pixels.map(place), panel);
    };
    const dragging = new AbortController();
    addEventListener("pointermove", extend, { signal: dragging.signal });
    addEventListener("pointerup", finish, { signal: dragging.signal });
    addEventListener("pointercancel", finish, { signal: dragging.signal });
  }
}
