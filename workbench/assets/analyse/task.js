// A form that starts a task, with its progress and a button to stop it.

import { button } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { post } from "../api.js";
import { failureView } from "../notices.js";
import { ask } from "../play/game.js";
import { state, watch } from "../store.js";
import { field } from "../widgets.js";

/** @import { Child } from "/webui/dom.js" */
/** @import { Shell } from "../shell.js" */
/** @import { Topics, Trace } from "../types.js" */

/**
 * @template {"space" | "ask" | "ml" | "experiment"} Job
 * @param {object} task
 * @param {Job} task.job
 * @param {string} task.verb
 * @param {Child[]} task.fields
 * @param {() => Topics[Job]["args"]} task.read
 * @param {(args: Topics[Job]["args"]) => void} task.restore Fills the form in again, after a reload.
 * @param {(result: Topics[Job]["result"], args: Topics[Job]["args"]) => Child[]} task.show
 */
export function taskPanel({ job, verb, fields, read, restore, show }) {
  const start = el("button", { className: "primary" }, verb);
  const stop = button("Stop", () => post("stop", { job }));
  const bar = el("progress", { ariaLabel: "Progress" });
  const status = el("p", { className: "muted", role: "status" });
  const stale = el("p", { className: "notice" }, "The net has changed since this was calculated.");
  const result = el("div", { className: "result" });
  const form = el("form", {}, ...fields, el("div", { className: "line" }, start, stop, bar));
  form.onsubmit = event => {
    event.preventDefault();
    post("start", { job, args: read() });
  };
  form.onkeydown = event => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !start.disabled) form.requestSubmit();
  };
  if (state[job]) restore(state[job].args);
  watch([job], () => {
    const task = state[job];
    const running = task?.running ?? false;
    start.disabled = running;
    stop.hidden = bar.hidden = status.hidden = !running;
    status.textContent = task?.progress?.text ?? "Starting…";
    if (task?.progress?.total) bar.value = task.progress.done / task.progress.total;
    else bar.removeAttribute("value");
    fill(result, task?.failure && failureView(task.failure), ...task?.result ? show(task.result, task.args) : []);
    if (task && !running) result.firstElementChild?.scrollIntoView({ block: "nearest" });
  });
  watch([job, "document"], () => {
    stale.hidden = !state[job] || state[job].running || state[job].behaviour === state.document.behaviour;
  });
  return el("div", { className: "scroll task" }, form, status, stale, result);
}

/** Returns a field for the most markings to explore. */
export function stateLimit() {
  const input = el("input", { type: "number", min: "1", max: "3000000000", placeholder: "no limit" });
  return {
    element: field("Stop at this many markings", input),
    read: () => Number(input.value),
    /** @param {number} limit */
    write(limit) {
      input.value = limit ? String(limit) : "";
    },
  };
}

/**
 * Puts a trace on the net, in the place of the present run.
 * @param {Shell} shell
 * @param {Trace} trace
 * @param {string} about
 */
export async function playTrace(shell, { report, loop }, about) {
  shell.choose("Play");
  shell.frame.open("Steps");
  await ask("load", { report, loop, about });
}
