// Append buttons to `container` that download the present figure of `plot` as a still picture.
// A plot that is cut down for a small screen gives its whole figure through `present`.
function addPictureButtons(Plotly, plot, container, present = () => plot) {
  const HIGHLIGHT = "#ffef9e";
  const HOVER_HINT = /( |<br>)\(hover( |<br>)to( |<br>)see\)/;
  const SIGNATURE = "Made with contextual-som";
  // A PNG's pHYs chunk for 11,811 pixels to the meter, with its length and its checksum.
  const DPI_300 = [0, 0, 0, 9, 112, 72, 89, 115, 0, 0, 46, 35, 0, 0, 46, 35, 1, 120, 165, 63, 118];
  const PNG_HEADER = 33; // Bytes.

  // Leave out what makes sense only on a screen, as `still` does in stills.py.
  function still({ data, layout }) {
    const unboxed = data.filter((trace) => trace.fillcolor !== HIGHLIGHT);
    const light = (trace) => ({ ...trace, textfont: { ...trace.textfont, weight: undefined } });
    const annotations = (layout.annotations ?? [])
      .filter((note) => note.bgcolor !== HIGHLIGHT)
      .map((note) => ({ ...note, text: note.text?.replace(HOVER_HINT, "") }));
    return {
      data: unboxed.length < data.length ? unboxed.map(light) : data,
      layout: { ...layout, annotations, updatemenus: [], selections: [] },
    };
  }

  function draw(format, scale) {
    const figure = still(present());
    const { width, height } = figure.layout;
    return Plotly.toImage(figure, { format, width, height, scale, imageDataOnly: true });
  }

  async function svg() {
    return new Blob([await draw("svg", 1), `<!-- ${SIGNATURE} -->\n`], { type: "image/svg+xml" });
  }

  async function png() {
    const bytes = Uint8Array.from(atob(await draw("png", 300 / 96)), (c) => c.charCodeAt(0));
    const parts = [bytes.slice(0, PNG_HEADER), Uint8Array.from(DPI_300), bytes.slice(PNG_HEADER)];
    return new Blob(parts, { type: "image/png" });
  }

  for (const [text, title, download, make] of [
    ["Save SVG", "A drawing that stays sharp at any size", "map.svg", svg],
    ["Save PNG", "A picture at 300 dpi", "map.png", png],
  ]) {
    const button = container.appendChild(document.createElement("button"));
    Object.assign(button, { type: "button", textContent: text, title });
    button.addEventListener("click", async () => {
      const href = URL.createObjectURL(await make());
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }
}
