// A saved page's search, and its card about one word. All text goes in as text, never as markup.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// List the words that `typed` may mean, best first, and say how many of them match it whole.
function searcher(words) {
  const plain = (text) =>
    text.normalize("NFKD").replace(/[\u0300-\u036f\s]/g, "").replaceAll("’", "'").toLowerCase();
  const names = words.map((word) => [word.word, word.english, word.pinyin].map(plain));
  return (typed) => {
    const sought = plain(typed);
    const ranks = [
      ({ word }) => word === typed.normalize(),
      (_, i) => names[i].includes(sought),
      (_, i) => names[i].some((name) => name.startsWith(sought)),
      ({ meaning }, i) => [...names[i], plain(meaning)].some((name) => name.includes(sought)),
    ].map((matches) => (sought ? words.filter(matches) : []));
    return { found: [...new Set(ranks.flat())], whole: ranks[1].length };
  };
}

// Give functions that make a word's button and the parts of its card. A button calls `choose`.
function cardMaker(words, cards, choose) {
  const MOST_MATES = 30;
  const byRow = new Map(words.map((word) => [word.row, word]));
  const onMap = new Map(words.map((word) => [word.word, word]));
  const english = new Map([...(cards?.english ?? []), ...words.map((w) => [w.word, w.english])]);
  const number = (count) => count.toLocaleString("en-US");
  const quiet = (text) => element("span", { className: "quiet" }, text);

  function mention(text) {
    const parts = [element("bdi", {}, text), english.get(text) ? ` ‘${english.get(text)}’` : ""];
    const onclick = () => choose(onMap.get(text));
    return onMap.has(text) ? element("button", { onclick }, ...parts) : element("span", {}, ...parts);
  }

  function listing(heading, items) {
    const listed = items.flatMap((item, i) => [
      " ",
      element("span", { className: "item" }, ...item, i < items.length - 1 ? "," : ""),
    ]);
    return items.length ? element("p", {}, quiet(`${heading}:`), ...listed) : "";
  }

  function card({ row, word, pinyin, english, meaning, kind, frequency, node }) {
    const count = frequency && `${number(frequency)} occurrence${frequency === 1 ? "" : "s"}`;
    const counted = ([text, times]) => [mention(text), ` (${number(times)})`];
    const mates = words.filter((other) => other.node === node && other.row !== row);
    const shownMates = mates.slice(0, MOST_MATES).map((mate) => [mention(mate.word)]);
    if (mates.length > MOST_MATES) shownMates.push([`and ${number(mates.length - MOST_MATES)} more`]);
    const line = ([left, middle, right]) =>
      element("p", { className: "line", dir: "auto" }, left, element("b", {}, middle), right);
    return [
      element("h2", {}, word),
      element("p", {}, quiet([pinyin, kind, count].filter(Boolean).join(" · "))),
      element("p", {}, meaning || english),
      listing("Most similar", cards?.similar[row].map((i) => [mention(byRow.get(i).word)]) ?? []),
      listing("On the same node", shownMates),
      listing("Left neighbors", cards?.left[row].map(counted) ?? []),
      listing("Right neighbors", cards?.right[row].map(counted) ?? []),
      cards?.note ? element("p", {}, element("small", {}, quiet(cards.note))) : "",
      ...(cards?.lines[row] ?? []).map(line),
    ];
  }
  return { mention, card };
}
