// The marking, on the page and as a list.

/** @type {Run | null} */
const run = JSON.parse(byId("run").textContent);
const instanceChoice = /** @type {HTMLSelectElement} */ (byId("instance"));
// offeredPage is the page whose instances the choice lists.
/** @type {Page | null} */
let offeredPage = null;
const listedColors = 200;
// marking maps, for each place, the number of a token to its count.
/** @type {Map<number, bigint>[]} */
const marking = run?.places.map(() => new Map());
// stepped is the step that led to the marking.
/** @type {Firing | null} */
let stepped = null;

/** @param {Move[]} moves @param {bigint} sign */
function applyMoves(moves, sign) {
  for (const { p, t, n } of moves) {
    const count = (marking[p].get(t) ?? 0n) + sign * BigInt(n);
    if (count === 0n) marking[p].delete(t);
    else marking[p].set(t, count);
  }
}

/** @param {number} place */
function contentOf(place) {
  const { tokens, ranks, plain } = run.places[place];
  const present = [...marking[place]].sort(([a], [b]) => ranks[a] - ranks[b]);
  return {
    count: present.reduce((sum, [, count]) => sum + count, 0n),
    lines: plain ? [] : present.map(([token, count]) => `${count}\`${tokens[token]}`),
  };
}

/** @param {string[]} lines @param {number} rows */
function excerpt(lines, rows, columns = Infinity) {
  if (lines.length > rows) lines = [...lines.slice(0, rows - 1), `… ${lines.length - rows + 1} more`];
  return lines.map(line => line.length > columns ? `${line.slice(0, columns - 1)}…` : line);
}

/** @param {HTMLElement | SVGElement} group @param {{count: bigint, lines: string[]}} content */
function drawContent(group, { count, lines }) {
  group.style.display = count === 0n ? "none" : "";
  group.querySelector(".count tspan").textContent = String(count);
  /** @type {SVGGElement | null} */
  const tokens = group.querySelector(".tokens");
  if (!tokens || count === 0n) return;
  const box = tokens.firstElementChild;
  const text = tokens.querySelector("text");
  const { x, y, left, up } = tokens.dataset;
  text.removeAttribute("text-anchor");
  text.replaceChildren(...excerpt(lines, run.lines, run.columns).map((line, i) => {
    const span = document.createElementNS(text.namespaceURI, "tspan");
    span.setAttribute("x", "3");
    span.setAttribute("y", `${1.05 + 1.17 * i}em`);
    span.textContent = line;
    return span;
  }));
  // The box grows away from the place.
  const extent = text.getBBox(), width = extent.width + 6, height = extent.height + 3;
  for (const [name, value] of Object.entries({ x: 0, y: 0, width, height })) box.setAttribute(name, String(value));
  tokens.setAttribute("transform", `translate(${+x - +left * width} ${+y - +up * height})`);
}

/** @param {Iterable<number>} places */
function listMarking(places) {
  const changed = new Set(stepped?.moves.map(move => move.p));
  byId("marking").replaceChildren(...[...new Set(places)].flatMap(place => {
    const { count, lines } = contentOf(place);
    if (count === 0n && !changed.has(place)) return [];
    const name = document.createElement("dt"), tokens = document.createElement("dd");
    name.textContent = run.places[place].name;
    name.classList.toggle("changed", changed.has(place));
    tokens.textContent = excerpt(lines, listedColors).join("\n") || String(count || "empty");
    return [name, tokens];
  }));
}

function drawMarking() {
  const page = pages[shown], instances = run.instances[shown] ?? [];
  page.instance ??= 0;
  instanceChoice.hidden = instances.length < 2;
  if (offeredPage !== page) {
    offeredPage = page;
    instanceChoice.replaceChildren();
    instances.forEach(({ name }, i) => instanceChoice.add(new Option(name, String(i))));
  }
  instanceChoice.value = String(page.instance);
  const places = instances[page.instance]?.places;
  for (const group of all(".marking", page.svg)) drawContent(group, contentOf(places[+group.dataset.place]));
  listMarking(places ?? marking.keys());
  all(".fired", page.svg).forEach(element => element.classList.remove("fired"));
  if (stepped?.page === shown && stepped.instance === page.instance) {
    all(`[data-transition="${stepped.transition}"]`, page.svg).forEach(element => element.classList.add("fired"));
  }
}

if (run) {
  applyMoves(run.start, 1n);
  view.addEventListener("page", drawMarking);
  view.addEventListener("descend", ({ detail: { subpage, transition } }) => {
    pages[+subpage].instance = run.instances[shown][pages[shown].instance].below[transition];
  });
  instanceChoice.onchange = () => { pages[shown].instance = +instanceChoice.value; showPage(shown); };
  drawMarking();
}
