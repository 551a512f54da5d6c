// Markings, and stepping through a trace.

const run = JSON.parse(byId("run").textContent);
const listedSteps = 100; // on either side of the current one
const instanceChoice = byId("instance");
let position = 0;

// run.marking is kept at the current position. A step's changes hold the contents on the other side of that step,
// so swapping them in moves over it in either direction.
function swap(step) {
  for (const change of step.changes) [change.content, run.marking[change.place]] = [run.marking[change.place], change.content];
}

function drawContent(group, content) {
  group.style.display = content.count === "0" ? "none" : "";
  const [badge, count] = all(".count > *", group);
  count.firstChild.textContent = content.count;
  badge.setAttribute("rx", content.badge / 2);
  const tokens = group.querySelector(".tokens");
  if (!tokens) return;
  // The box grows away from the place.
  const [box, text] = tokens.children, { x, y, left, up } = tokens.dataset;
  const corner = { x: x - left * content.width, y: y - up * content.height };
  for (const [name, value] of Object.entries({ ...corner, width: content.width, height: content.height })) box.setAttribute(name, value);
  text.removeAttribute("text-anchor");
  text.replaceChildren(...content.text.split("\n").map((line, i) => {
    const span = document.createElementNS(text.namespaceURI, "tspan");
    span.setAttribute("x", corner.x + 3);
    span.setAttribute("y", corner.y + 1 + run.lineHeight * (i + 0.8));
    span.textContent = line;
    return span;
  }));
}

function drawState() {
  const page = pages[shown], instances = run.places[shown] ?? [], step = run.steps[position - 1];
  page.instance ??= 0;
  instanceChoice.hidden = instances.length < 2;
  if (instanceChoice.length !== instances.length) {
    instanceChoice.replaceChildren(...instances.map((_, i) => new Option(`Instance ${i + 1}`, i)));
  }
  instanceChoice.value = page.instance;
  for (const group of all(".marking", page.svg)) {
    drawContent(group, run.marking[instances[page.instance][group.dataset.place]] ?? { count: "0", badge: 0, text: "", width: 0, height: 0 });
  }
  all(".fired", page.svg).forEach(element => element.classList.remove("fired"));
  if (step?.page === shown && step.instance === page.instance) {
    all(`[data-transition="${step.transition}"]`, page.svg).forEach(element => element.classList.add("fired"));
  }
  for (const row of all("[data-step]", page.svg)) {
    row.classList.toggle("fired", +row.dataset.step === position);
    row.classList.toggle("future", position > 0 && +row.dataset.step > position);
  }
}

function drawControls() {
  const step = run.steps[position - 1];
  byId("slider").value = position;
  byId("position").textContent = step ? `Step ${position} of ${run.steps.length}${step.time ? `, time ${step.time}` : ""}` : "Initial marking";
  byId("fired").textContent = step?.name ?? "";
  byId("binding").textContent = step?.binding ?? "";
  const list = byId("steps"), hadFocus = list.contains(document.activeElement), items = [];
  for (let i = Math.max(0, position - listedSteps); i <= Math.min(run.steps.length, position + listedSteps); i++) {
    items.push(listItem(i === 0 ? "Initial marking" : `${i}. ${run.steps[i - 1].name}`, () => goTo(i)));
  }
  list.replaceChildren(...items);
  const current = items[Math.min(position, listedSteps)].firstChild;
  current.setAttribute("aria-current", true);
  list.scrollTop = current.offsetTop - list.offsetTop - list.clientHeight / 2;
  if (hadFocus) current.focus();
}

function goTo(target) {
  target = Math.max(0, Math.min(run.steps.length, target));
  while (position < target) swap(run.steps[position++]);
  while (position > target) swap(run.steps[--position]);
  const step = run.steps[position - 1], onSequence = shown >= run.places.length;
  if (step) pages[step.page].instance = step.instance;
  showPage(step && !onSequence ? step.page : shown);
  const fired = pages[shown].svg.querySelector(".fired:not(.arc)");
  if (fired) reveal(fired);
  drawControls();
}

if (run) {
  view.addEventListener("page", drawState);
  instanceChoice.onchange = () => { pages[shown].instance = +instanceChoice.value; drawState(); };
  drawState();
}
if (run?.steps.length > 0) {
  keys.set("n", () => goTo(position + 1)).set("p", () => goTo(position - 1));
  keys.set("Home", () => goTo(0)).set("End", () => goTo(Infinity));
  byId("forward").onclick = keys.get("n");
  byId("back").onclick = keys.get("p");
  byId("slider").oninput = event => goTo(+event.target.value);
  view.addEventListener("click", event => {
    const row = event.target.closest("[data-step]");
    if (row) goTo(+row.dataset.step);
  });
  goTo(run.first);
}
