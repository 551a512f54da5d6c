// Checks of the viewer. They use it as a person does, through events and the document, and know none of its names.

const faults = [];
addEventListener("error", event => faults.push(`script error: ${event.message}`));
addEventListener("securitypolicyviolation", event => faults.push(`tried to load ${event.blockedURI}`));
window.alert = () => faults.push("a name ran as a script");

const one = selector => document.querySelector(selector);
const every = (selector, root = document) => [...root.querySelectorAll(selector)];
const text = selector => one(selector).textContent;
const shownPage = "#view section:not([hidden])";
const viewBox = () => one(`${shownPage} svg`).getAttribute("viewBox").split(" ").map(Math.round);

const same = (what, got, wanted) => {
  if (JSON.stringify(got) !== JSON.stringify(wanted)) faults.push(`${what}: got ${JSON.stringify(got)}, want ${JSON.stringify(wanted)}`);
};
const press = (...keys) => {
  for (const key of keys) document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true, cancelable: true }));
};
const type = words => {
  press("/");
  document.activeElement.value = words;
  document.activeElement.dispatchEvent(new Event("input"));
};

const check = (test, argument) => addEventListener("load", () => {
  try {
    test(argument);
  } catch (error) {
    faults.push(error.stack);
  }
  same("resources loaded", performance.getEntriesByType("resource").length, 0);
  document.body.append(Object.assign(document.createElement("output"), { id: "verdict", textContent: faults.join("\n") || "passed" }));
});

const drawnMarking = () => every(`${shownPage} .marking`).filter(group => group.style.display !== "none")
  .map(group => `${every("tspan", group).map(line => line.textContent).join(" ")};`).join("");

const keyboard = states => {
  same("page tree", every("#tree button").map(button => button.textContent), ["Top", "Stage"]);
  same("subpage is nested", text("#tree ul ul"), "Stage");
  const at = step => {
    const state = { Heading: text("#heading"), Instance: one("#instance").value, Binding: text("#binding"), Marking: drawnMarking() };
    same(`step ${step}`, state, states[step]);
    same(`fired in step ${step}`, every(`${shownPage} .transition.fired`).length, Math.min(step, 1));
  };
  at(0);
  same("listed marking", every("#marking > *").map(entry => entry.textContent), ["Top'Start", "2`9@0\n1`10@0"]);
  for (let step = 1; step < states.length; step++) { press("n"); at(step); }
  press("n");
  same("position", text("#position"), "Step 6 of 6, time 5");
  for (let step = states.length - 2; step > 0; step--) { press("p"); at(step); }
  press("End");
  at(states.length - 1);
  press("Home", "[");
  at(0);

  const [x, y, width] = viewBox();
  press("ArrowRight", "ArrowDown");
  same("panned", [viewBox()[0] > x, viewBox()[1] > y, viewBox()[2]], [true, true, width]);
  press("+");
  same("zoomed in", viewBox()[2] < width, true);
  press("0");
  same("fitted", viewBox().slice(0, 3), [x, y, width]);

  type("N>0");
  same("found", text("#found"), "1 found");
  press("n", "Enter");
  same("match", [text("#heading"), text("#position"), every(`${shownPage} .transition.chosen`).length], ["Stage", "Initial marking", 1]);
  press("Escape");
  same("arcs of the match", every(".arc.picked").length, 3);
  one(`${shownPage} .place ellipse`).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  same("arcs of a place", every(".arc.picked").length, 1);
  press("Escape", "[");
  same("arcs after Escape", every(".arc.picked").length, 0);
  same("page", text("#heading"), "Top");
  type("colset N");
  press("Enter", "Escape");
  same("declaration", text("#declarations .chosen").includes("colset N = int timed"), true);

  every("[data-subpage]")[1].dispatchEvent(new MouseEvent("dblclick", { bubbles: true }));
  same("subpage", [text("#heading"), one("#instance").selectedOptions[0].text], ["Stage", "2: Top'Second"]);
};

const markupStaysText = markup => {
  same("first page", text("#heading"), "Sequence diagram");
  one(".step").dispatchEvent(new MouseEvent("click", { bubbles: true }));
  same("step in the diagram", every(".step.fired").length, 1);
  type("<img");
  press("Enter", "Escape");
  for (const selector of [
    "title", "h1", "#heading", "#tree", "#results", "#declarations summary", "#declarations details pre", "#fired", "#steps",
    "#marking dt", ".place", ".transition", ".arc", ".note", ".participant", ".step",
  ]) same(`text of ${selector}`, text(selector).includes(markup), true);
  // eslint-disable-next-line no-useless-escape -- without it, the string would end this script
  for (const selector of ["#binding", "#marking dd", ".tokens"]) same(`text of ${selector}`, text(selector).includes("<\/script><img"), true);
  same("elements", [every("img").length, every("script").length, every("svg").length], [0, 3, 2]);
};

const stateSpace = place => {
  same("heading", text("#heading"), "State space");
  same("tooltips", every(".state > title").length, 2);
  type(place);
  press("Enter");
  same("match", text(".state.chosen tspan"), "2");
};
