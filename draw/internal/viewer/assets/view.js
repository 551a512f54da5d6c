// Pages, and the window onto the one that is shown.

/** @param {string} id */
const byId = id => document.getElementById(id);
/** @type {(selector: string, root?: ParentNode) => (HTMLElement | SVGGraphicsElement)[]} */
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
/** @type {(event: Event, selector: string) => HTMLElement | SVGElement | null} */
const targetOf = (event, selector) => event.target instanceof Element ? event.target.closest(selector) : null;

const view = byId("view");
/** @type {Page[]} */
const pages = /** @type {SVGSVGElement[]} */ (all("section > svg", view)).map(svg => {
  const { x, y, width, height } = svg.viewBox.baseVal;
  return { svg, name: svg.querySelector("title").textContent, bounds: { x, y, width, height } };
});
// Shown as a tooltip, a page's title would cover the picture.
all("svg > title", view).forEach(title => title.remove());
let shown = 0;

/** @param {number} index */
function showPage(index) {
  if (!pages[index]) return;
  pages[shown].svg.parentElement.hidden = true;
  shown = index;
  pages[shown].svg.parentElement.hidden = false;
  byId("heading").textContent = pages[shown].name;
  for (const button of all("#tree button")) {
    button.setAttribute("aria-current", String(+button.dataset.page === shown));
  }
  if (pages[shown].camera) moveCamera({});
  else fit();
  view.dispatchEvent(new Event("page"));
}

// A camera is the point in the middle of the window, and the pixels to a unit.
/** @param {Partial<Camera>} change */
function moveCamera(change) {
  const page = pages[shown];
  const { x, y, scale } = page.camera = { ...page.camera, ...change };
  const width = view.clientWidth / scale, height = view.clientHeight / scale;
  page.svg.setAttribute("viewBox", [x - width / 2, y - height / 2, width, height].join(" "));
}

function fittingScale() {
  const { width, height } = pages[shown].bounds;
  return Math.min(1.5, Math.max(view.clientWidth, 1) / width, Math.max(view.clientHeight, 1) / height);
}

function fit() {
  const { x, y, width, height } = pages[shown].bounds;
  moveCamera({ x: x + width / 2, y: y + height / 2, scale: fittingScale() });
}

/** @param {number} right @param {number} down */
function pan(right, down) {
  const { x, y, scale } = pages[shown].camera;
  moveCamera({ x: x + right / scale, y: y + down / scale });
}

// zoom keeps still the point that is the given pixels from the middle.
/** @param {number} factor */
function zoom(factor, right = 0, down = 0) {
  pan(right, down);
  moveCamera({ scale: Math.min(8, Math.max(fittingScale() / 4, pages[shown].camera.scale * factor)) });
  pan(-right, -down);
}

// reveal moves the window as needed for an element of the shown page to be seen, at no less than the given scale.
/** @param {SVGGraphicsElement} element */
function reveal(element, leastScale = 0) {
  const box = element.getBBox(), { x, y, scale } = pages[shown].camera;
  const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const inside = (2 * Math.abs(middle.x - x) + box.width) * scale <= view.clientWidth &&
    (2 * Math.abs(middle.y - y) + box.height) * scale <= view.clientHeight;
  if (inside && scale >= leastScale) return;
  // The window stays over the picture as far as it can.
  const { bounds } = pages[shown], wanted = Math.max(scale, leastScale);
  /** @type {(at: number, from: number, length: number, pixels: number) => number} */
  const within = (at, from, length, pixels) => {
    const half = Math.min(length, pixels / wanted) / 2;
    return Math.max(from + half, Math.min(from + length - half, at));
  };
  moveCamera({
    x: within(middle.x, bounds.x, bounds.width, view.clientWidth),
    y: within(middle.y, bounds.y, bounds.height, view.clientHeight),
    scale: wanted,
  });
}

// pick makes the arcs of a place or transition stand out, which is how a dense page can be read.
/** @param {HTMLElement | SVGElement | null} node */
function pick(node) {
  all(".picked", view).forEach(arc => arc.classList.remove("picked"));
  const kind = ["place", "transition"].find(name => node?.classList.contains(name));
  if (kind) all(`.arc[data-${kind}="${node.dataset[kind]}"]`, pages[shown].svg).forEach(arc => arc.classList.add("picked"));
}

/** @param {string} text @param {() => void} action */
function listItem(text, action) {
  const item = document.createElement("li"), button = item.appendChild(document.createElement("button"));
  button.textContent = button.title = text;
  button.onclick = action;
  return item;
}

// keys maps each key to what it does outside the form fields.
const keys = new Map(Object.entries({
  "[": () => showPage(shown - 1),
  "]": () => showPage(shown + 1),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
  "0": fit,
  Escape: () => pick(null),
  ArrowLeft: () => pan(-60, 0),
  ArrowRight: () => pan(60, 0),
  ArrowUp: () => pan(0, -60),
  ArrowDown: () => pan(0, 60),
}));

addEventListener("keydown", event => {
  const field = targetOf(event, "#search, select") || targetOf(event, "#slider") && event.key.length > 1;
  const shortcut = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (field || shortcut || event.altKey && event.key.length > 1 || !keys.has(event.key)) return;
  event.preventDefault();
  keys.get(event.key)();
});

view.addEventListener("wheel", event => {
  event.preventDefault();
  const { left, top, width, height } = view.getBoundingClientRect();
  zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, event.clientX - left - width / 2, event.clientY - top - height / 2);
}, { passive: false });

/** @type {PointerEvent | null} */
let dragged = null;
view.onpointerdown = event => { dragged = event; };
addEventListener("pointerup", () => { dragged = null; });
addEventListener("pointermove", event => {
  if (!dragged) return;
  pan(dragged.clientX - event.clientX, dragged.clientY - event.clientY);
  dragged = event;
});
view.onclick = event => {
  const node = targetOf(event, ".place, .transition");
  if (node) pick(node);
};
view.ondblclick = event => {
  const detail = targetOf(event, "[data-subpage]")?.dataset;
  if (!detail) return;
  view.dispatchEvent(new CustomEvent("descend", { detail }));
  showPage(+detail.subpage);
};

byId("tree").onclick = event => showPage(+targetOf(event, "button")?.dataset.page);
byId("zoom-in").onclick = keys.get("+");
byId("zoom-out").onclick = keys.get("-");
byId("fit").onclick = fit;
new ResizeObserver(() => moveCamera({})).observe(view);
showPage(+view.dataset.first);
