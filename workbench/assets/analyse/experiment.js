// Estimates from many simulations, with their plots.

import { button } from "/webui/controls.js";
import { el } from "/webui/dom.js";
import { state } from "../store.js";
import { counted, download, field, stem, table } from "../widgets.js";
import { taskPanel } from "./task.js";

/** @import { Estimates, Interval } from "../types.js" */

/** @param {string} placeholder */
const amount = (placeholder, step = "1") => el("input", { type: "number", min: "0", step, placeholder });
/** @param {string} placeholder */
const lines = placeholder => el("textarea", { rows: 1, placeholder, spellcheck: false, autocapitalize: "off" });
/** @param {HTMLTextAreaElement} area */
const linesOf = area => area.value.split("\n").map(line => line.trim()).filter(Boolean);

export function experimentPanel() {
  const numbers = {
    until: amount("no limit", "any"), steps: amount("no limit"),
    warmUp: amount("none", "any"), replications: amount("10"),
  };
  // Some end is needed to begin with, but it should not cut short a run that has a time.
  numbers.steps.defaultValue = "10000";
  numbers.until.oninput = () => numbers.steps.defaultValue = "";
  const vary = lines("as in servers=2..4");
  const measures = { size: lines("places"), throughput: lines("transitions"), expression: lines("CPN ML") };
  return taskPanel({
    job: "experiment",
    verb: "Run the experiment",
    fields: [
      el("p", { className: "muted" }, "Measures the net's data collectors over many runs, and whatever you add."),
      el("div", { className: "columns" },
        field("End a run at time", numbers.until), field("or after steps", numbers.steps),
        field("Warm-up", numbers.warmUp), field("Replications", numbers.replications)),
      field("Vary, one a line", vary),
      el("div", { className: "columns" },
        field("Measure tokens on", measures.size), field("Measure throughput of", measures.throughput),
        field("Measure the value of", measures.expression)),
    ],
    read: () => ({
      vary: linesOf(vary),
      plan: {
        until: Number(numbers.until.value), steps: Number(numbers.steps.value),
        warmUp: Number(numbers.warmUp.value), replications: Number(numbers.replications.value),
        measures: Object.entries(measures).flatMap(([kind, area]) => linesOf(area).map(of => ({ kind, of }))),
      },
    }),
    restore({ plan, vary: varied }) {
      for (const name of /** @type {const} */ (["until", "steps", "warmUp", "replications"])) {
        numbers[name].value = String(plan[name] || "");
      }
      vary.value = varied.join("\n");
      for (const [kind, area] of Object.entries(measures)) {
        area.value = plan.measures.filter(measure => measure.kind === kind).map(({ of }) => of).join("\n");
      }
    },
    show,
  });
}

/** @param {Estimates} estimates */
function show({ plan, replications, scenarios, notes, stopped, csv, plots }) {
  const name = stem(state.document.name);
  const rows = scenarios.flatMap(({ values, estimates }) =>
    estimates.map(estimate => [estimate.measure, ...values ?? [], intervalText(estimate)]));
  const order = plan.measures.map(measure => measure.name);
  rows.sort((a, b) => order.indexOf(a[0]) - order.indexOf(b[0]));
  const varied = plan.vary?.map(parameter => parameter.name) ?? [];
  return [
    el("div", { className: "estimates" },
      el("div", { className: "line" },
        el("h3", { className: "grow" }, `${counted(replications, "replication")}, ${plan.confidence}% confidence`),
        button("Save as CSV", () => download(`${name}-estimates.csv`, csv))),
      stopped && el("p", { className: "notice" }, `Not all runs were made: ${stopped}.`),
      table("Estimates", ["Measure", ...varied, "Mean"], rows)),
    ...(notes ?? []).map(note => el("p", { className: "notice" }, note)),
    ...plots.map(plot => el("figure", {},
      el("img", { src: `data:image/svg+xml,${encodeURIComponent(plot.svg)}`, alt: plot.caption }),
      el("figcaption", { className: "line" },
        el("span", { className: "muted grow" }, plot.caption),
        button("Save", () => download(`${name}-${plot.name}.svg`, plot.svg), "quiet")))),
  ];
}

/**
 * Rounds both numbers where the half length has its second digit.
 * @param {Interval} interval
 */
function intervalText({ mean, halfLength }) {
  if (mean === null) return "no value";
  if (!halfLength) return `${Number(mean.toPrecision(6))}${halfLength === 0 ? " ± 0" : ""}`;
  const decimals = Math.min(Math.max(1 - Math.floor(Math.log10(halfLength)), 0), 12);
  return `${mean.toFixed(decimals)} ± ${halfLength.toFixed(decimals)}`;
}
