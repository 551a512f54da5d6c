// The choice of a net: a new one, one of the folder, or an example.

import { dialog } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { post } from "./api.js";
import { failureView } from "./notices.js";
import { catchUp } from "./store.js";

/** @import { Failure } from "./types.js" */

const examples = {
  "philosophers.cpn": "Five dining philosophers. Play until they starve, or let the state space find out how.",
  "workshop.cpn": "A timed net with a subpage and a fusion set.",
  "queue.cpn": "A queue with monitors, for experiments.",
  "claims.cpnx": "A workflow net in the text format.",
};

export async function startPage() {
  return el("main", { className: "start" },
    el("header", {},
      el("img", { src: "icon.svg", alt: "" }),
      el("h1", {}, "cpnx"),
      el("p", { className: "muted" }, "Draw, play and analyse coloured Petri nets.")),
    await chooser());
}

export async function showOpenDialog() {
  await dialog("Open a net", await chooser());
}

async function chooser() {
  /** @type {{path: string, nets: string[]}} */
  const { path, nets } = await post("folder");
  const fault = el("div", { role: "alert" });
  /** @param {{name: string, example?: boolean, new?: boolean}} chosen */
  const open = async chosen => {
    try {
      await post("open", chosen);
      await catchUp();
      fault.closest("dialog")?.close();
    } catch (error) {
      fill(fault, failureView(/** @type {Failure} */ (error)));
      fault.scrollIntoView({ block: "nearest" });
    }
  };
  /** @type {(name: string, about: string, example: boolean) => HTMLElement} */
  const tile = (name, about, example) => el("button", { type: "button", onclick: () => open({ name, example }) },
    el("b", {}, name), about && el("span", { className: "muted" }, about));
  const offered = Object.entries(examples).filter(([name]) => !nets.includes(name));
  return el("div", { className: "chooser" },
    fault,
    el("section", {},
      el("h2", {}, "Start a new net"),
      newNet(nets, name => open({ name, new: true }))),
    el("section", {},
      el("h2", {}, "In this folder"),
      el("p", { className: "muted" }, nets.length > 0 ? path : `There is no net in ${path} yet.`),
      el("div", { className: "tiles" }, ...nets.map(name => tile(name, "", false)))),
    offered.length > 0 && el("section", {},
      el("h2", {}, "Examples"),
      el("p", { className: "muted" }, "Opening one copies it into the folder."),
      el("div", { className: "tiles" }, ...offered.map(([name, about]) => tile(name, about, true)))));
}

/**
 * @param {string[]} taken
 * @param {(name: string) => void} create
 */
function newNet(taken, create) {
  let number = 1;
  while (taken.some(name => name.startsWith(`net${number}.`))) number++;
  const name = el("input", { value: `net${number}`, ariaLabel: "Name of the new net", className: "grow" });
  const format = el("select", { ariaLabel: "Format" }, new Option(".cpn (CPN Tools)", ".cpn"),
    new Option(".cpnx (text)", ".cpnx"), new Option(".pnml (PNML)", ".pnml"));
  const submit = () => {
    const typed = name.value.trim() || `net${number}`;
    create(/\.(cpnx?|pnml)$/.test(typed) ? typed : typed + format.value);
  };
  name.onkeydown = event => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    submit();
  };
  return el("div", { className: "line" },
    name, format, el("button", { type: "button", className: "primary", onclick: submit }, "New net"));
}
