// CPN ML among the net's declarations, with CPN Tools' query functions.

import { el } from "/webui/dom.js";
import { diagnosticsView, failureView } from "../notices.js";
import { checkbox, field } from "../widgets.js";
import { stateLimit, taskPanel } from "./task.js";

export function consolePanel() {
  const mostKept = 30;
  const text = el("textarea", {
    rows: 4, required: true, spellcheck: false, autocapitalize: "off", placeholder: "as in ListDeadMarkings ()",
  });
  const stateSpace = el("input", { checked: true });
  const limit = stateLimit();
  /** @type {HTMLElement[]} */
  let entries = [];
  return taskPanel({
    job: "ml",
    verb: "Evaluate",
    fields: [
      el("p", { className: "muted" }, "What you declare stays until the net changes. Ctrl+Enter evaluates."),
      field("CPN ML", text), checkbox("Calculate the state space first, for queries", stateSpace), limit.element,
    ],
    read: () => ({ text: text.value, stateSpace: stateSpace.checked, maxStates: limit.read() }),
    restore(args) {
      text.value = args.text;
      stateSpace.checked = args.stateSpace;
      limit.write(args.maxStates);
    },
    show({ output, warnings, failure }, args) {
      const entry = el("div", { className: "evaluation" },
        el("pre", { className: "muted" }, args.text), el("pre", {}, output),
        diagnosticsView(warnings), failure && failureView(failure));
      entries = [entry, ...entries.slice(0, mostKept)];
      return entries;
    },
  });
}
