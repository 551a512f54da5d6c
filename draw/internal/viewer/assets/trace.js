// Stepping through a trace.

const listedSteps = 100; // on either side of the current one
const slider = /** @type {HTMLInputElement | null} */ (byId("slider"));
let position = 0;

function drawSequence() {
  for (const row of all("[data-step]", pages[shown].svg)) {
    row.classList.toggle("fired", +row.dataset.step === position);
    row.classList.toggle("future", position > 0 && +row.dataset.step > position);
  }
}

function drawControls() {
  const step = run.steps[position - 1];
  slider.value = String(position);
  byId("position").textContent = step ? `Step ${position} of ${run.steps.length}${step.time ? `, time ${step.time}` : ""}` : "Initial marking";
  byId("fired").textContent = step?.name ?? "";
  byId("binding").textContent = step?.binding ?? "";
  const list = byId("steps"), hadFocus = list.contains(document.activeElement), items = [];
  for (let i = Math.max(0, position - listedSteps); i <= Math.min(run.steps.length, position + listedSteps); i++) {
    items.push(listItem(i === 0 ? "Initial marking" : `${i}. ${run.steps[i - 1].name}`, () => goTo(i)));
  }
  list.replaceChildren(...items);
  const current = items[Math.min(position, listedSteps)].querySelector("button");
  current.setAttribute("aria-current", "true");
  list.scrollTop = current.offsetTop - list.offsetTop - list.clientHeight / 2;
  if (hadFocus) current.focus();
}

/** @param {number} target */
function goTo(target) {
  target = Math.max(0, Math.min(run.steps.length, target));
  while (position < target) applyMoves(run.steps[position++].moves, 1n);
  while (position > target) applyMoves(run.steps[--position].moves, -1n);
  stepped = run.steps[position - 1];
  const onSequence = shown >= run.instances.length;
  if (stepped) pages[stepped.page].instance = stepped.instance;
  showPage(stepped && !onSequence ? stepped.page : shown);
  /** @type {SVGGraphicsElement | null} */
  const fired = pages[shown].svg.querySelector(".fired:not(.arc)");
  if (fired) reveal(fired, 0.7);
  drawControls();
}

if (run?.steps.length > 0) {
  keys.set("n", () => goTo(position + 1)).set("p", () => goTo(position - 1));
  keys.set("Home", () => goTo(0)).set("End", () => goTo(Infinity));
  byId("forward").onclick = keys.get("n");
  byId("back").onclick = keys.get("p");
  slider.oninput = () => goTo(+slider.value);
  view.addEventListener("click", event => {
    const row = targetOf(event, "[data-step]");
    if (row) goTo(+row.dataset.step);
  });
  view.addEventListener("page", drawSequence);
  goTo(run.first);
}
