// Wire a saved page together. `kept` is null unless the figure is a map that carries its words.
function start(plot, kept) {
  const MOST_FOUND = 8;
  const $ = (id) => document.getElementById(id);
  const [main, heading] = ["main", "h1"].map((tag) => document.querySelector(tag));
  const touching = matchMedia("(pointer: coarse)").matches;
  const titled = Boolean(plot.layout.title?.text);
  heading.hidden = titled;
  // Plotly would take a finger's drag for a box to zoom to, and keep the page from scrolling.
  const keepTouch = (event) => event.target.matches(".drag") && event.stopPropagation();
  plot.addEventListener("touchstart", keepTouch, { capture: true, passive: true });

  // JupyterLab shows a page in a frame that drops downloads without a word.
  function offerPictures(present) {
    const sandbox = window.frameElement?.sandbox;
    if (sandbox?.length && !sandbox.contains("allow-downloads")) {
      $("pictures").append("To save a picture, open this file outside JupyterLab.");
    } else addPictureButtons(Plotly, plot, $("pictures"), present);
  }

  if (!kept) {
    const zooming = plot.layout.xaxis?.fixedrange ? "" : " Drag to zoom in, double-click to go back.";
    $("hint").append(touching ? "Tap for details." : `Hover for details.${zooming}`);
    return offerPictures();
  }

  // Undo the escapes in a figure's text. A textarea makes no elements of it.
  const unescaped = (text) => element("textarea", { innerHTML: text.replaceAll("<br>", " ") }).value;
  for (const { name, marker } of plot.data.filter((trace) => trace.showlegend && trace.name)) {
    const swatch = element("i", {});
    swatch.style.background = marker?.color;
    $("legend").append(element("span", {}, swatch, unescaped(name)));
  }
  main.classList.add("words");
  $("tools").hidden = false;
  const map = reveal(plot, kept.layers, () => $("paper").clientWidth, (narrow, caption) => {
    main.classList.toggle("narrow", narrow);
    heading.hidden = titled && !narrow;
    $("legend").hidden = $("caption").hidden = !narrow;
    $("caption").textContent = unescaped(caption).replace("hover to see", "zoom in to see");
  });
  offerPictures(map.atFullSize);

  const columns = Object.entries(kept.columns);
  const words = kept.columns.row.map((_, i) =>
    Object.fromEntries(columns.map(([name, values]) => [name, values[i]])),
  );
  const search = searcher(words);
  const { mention, card } = cardMaker(words, JSON.parse(plot.layout.meta.cards ?? null), seek);
  $("hint").append(
    touching
      ? "Tap a word to read about it. Pinch to zoom in and see more words."
      : "Click a word to read about it. Drag over the map to zoom in.",
  );

  function choose(word) {
    $("card").replaceChildren(...(word ? card(word) : []));
    $("hint").hidden = Boolean(word);
    map.choose(word);
  }

  // On a low screen, the word may be below the edge. By the next frame, it is drawn.
  function seek(word) {
    choose(word);
    const highlight = () => [...plot.querySelectorAll(".annotation-text")].at(-1);
    if (word) requestAnimationFrame(() => highlight()?.scrollIntoView({ block: "nearest" }));
  }

  // While someone types, only a whole word is chosen. Enter takes the best match.
  function find(entered) {
    const typed = $("search").value.trim();
    const { found, whole } = search(typed);
    const offered = found.length === 1 && whole ? [] : found.slice(0, MOST_FOUND);
    const total = words.length.toLocaleString("en-US");
    $("found").replaceChildren(...offered.map(({ word }) => mention(word)));
    if (typed && !found.length) $("found").append(`“${typed}” is not among these ${total} words.`);
    seek(whole || entered ? found[0] : undefined);
  }

  function tapped(event) {
    const row = labelAt(plot, event);
    if (row === null) return;
    $("found").replaceChildren();
    choose(words.find((word) => word.row === row));
  }

  $("search").oninput = () => find(false);
  $("search").addEventListener("keydown", (event) => event.key === "Enter" && find(true));
  $("closer").onclick = () => map.zoom(2);
  $("farther").onclick = () => map.zoom(1 / 2);
  $("whole").onclick = () => map.zoom(0);
  pointAtLabels(plot);
  followPointers(plot, tapped, map.zoom);
}
