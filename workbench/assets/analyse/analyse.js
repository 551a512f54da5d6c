// The mode in which the net is analysed.

import { consolePanel } from "./console.js";
import { experimentPanel } from "./experiment.js";
import { Graph } from "./graph.js";
import { questionPanel } from "./question.js";
import { spacePanel } from "./space.js";

/** @import { Mode, Shell } from "../shell.js" */

/**
 * @param {Shell} shell
 * @returns {Mode}
 */
export function analyseMode(shell) {
  const graph = new Graph(shell);
  return {
    name: "Analyse",
    panels: [
      { side: "right", title: "State space", element: spacePanel(graph) },
      { side: "right", title: "Questions", element: questionPanel(shell) },
      { side: "right", title: "ML", element: consolePanel() },
      { side: "right", title: "Experiment", element: experimentPanel() },
    ],
    enter: () => graph.readAddress(),
    leave: () => graph.hide(),
    found: () => graph.close(),
    lead() {
      graph.close();
      return false;
    },
  };
}
