// Report a click or a tap on a plot, and let fingers drag and pinch it, which plotly cannot.
function followPointers(plot, tapped, zoom) {
  const SLIP = 8; // Pixels that a tap may move.
  const pointers = new Map();
  let start;

  // The fingers' middle, in fractions of the plot, and how far apart they are.
  function grip() {
    const [one, other = one] = pointers.values();
    const { x, y, width, height } = plot.querySelector(".nsewdrag").getBoundingClientRect();
    const middle = [((one.x + other.x) / 2 - x) / width, ((one.y + other.y) / 2 - y) / height];
    return { middle, spread: Math.hypot(one.x - other.x, one.y - other.y) || 1 };
  }

  plot.addEventListener("pointerdown", (event) => {
    if (event.button || !event.target.matches(".nsewdrag")) return;
    pointers.set(event.pointerId, event);
    start = pointers.size === 1 ? event : null;
    if (event.pointerType === "touch") event.preventDefault(); // Or hover text would stay behind.
  });
  addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    if (start && Math.hypot(event.x - start.x, event.y - start.y) <= SLIP) return;
    start = null;
    const before = grip();
    pointers.set(event.pointerId, event);
    const after = grip();
    if (event.pointerType !== "touch") return;
    zoom(after.spread / before.spread, before.middle, after.middle);
  });
  // Else a flick starts an unseen scroll, and the browser spends the next tap on stopping it.
  const keep = (event) => plot.style.touchAction === "none" && event.preventDefault();
  plot.addEventListener("touchmove", keep, { capture: true, passive: false });
  addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && start) tapped(start);
  });
  addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
}
