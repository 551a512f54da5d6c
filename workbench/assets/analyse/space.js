// The state space and its report.

import { button } from "/webui/controls.js";
import { el } from "/webui/dom.js";
import { diagnosticsView } from "../notices.js";
import { state } from "../store.js";
import { download, stem } from "../widgets.js";
import { stateLimit, taskPanel } from "./task.js";

/** @import { Space } from "../types.js" */
/** @import { Graph } from "./graph.js" */

/** @param {Graph} graph */
export function spacePanel(graph) {
  const limit = stateLimit();
  return taskPanel({
    job: "space",
    verb: "Calculate",
    fields: [
      el("p", { className: "muted" }, "Finds every marking that the net can reach, with the standard report."),
      limit.element,
    ],
    read: () => ({ maxStates: limit.read() }),
    restore: ({ maxStates }) => limit.write(maxStates),
    show: space => show(space, graph),
  });
}

/**
 * @param {Space} space
 * @param {Graph} graph
 */
function show({ nodes, arcs, stopped, unfinished, deadCount, dead, report, warnings }, graph) {
  /** @type {(count: number, label: string) => HTMLElement} */
  const figure = (count, label) => el("div", {}, el("b", {}, count.toLocaleString("en")), " ", el("span", {}, label));
  return [
    el("div", { className: "figures" },
      figure(nodes, nodes === 1 ? "marking" : "markings"),
      figure(arcs, arcs === 1 ? "arc" : "arcs"),
      figure(deadCount, stopped ? "dead so far" : "dead")),
    stopped && el("p", { className: "notice" }, `This state space is partial: ${stopped}.`),
    unfinished && el("p", { className: "notice" }, `The report is not complete: ${unfinished}.`),
    diagnosticsView(warnings),
    el("div", { className: "line" },
      button("Explore the graph", () => graph.open(1)),
      button("Save the report", () => download(`${stem(state.document.name)}-report.txt`, report))),
    dead.length > 0 && el("div", { className: "line chips" },
      el("span", { className: "muted" }, "Dead markings"),
      ...dead.map(node => button(String(node), () => graph.open(node))),
      deadCount > dead.length && "…"),
    graph.details,
    el("pre", { className: "report", tabIndex: 0, ariaLabel: "Report" }, report),
  ];
}
