// A question about the reachable markings, whose trace can be played.

import { button } from "/webui/controls.js";
import { el } from "/webui/dom.js";
import { diagnosticsView } from "../notices.js";
import { checkbox, counted, field } from "../widgets.js";
import { playTrace, stateLimit, taskPanel } from "./task.js";

/** @import { Shell } from "../shell.js" */
/** @import { Answer, Question } from "../types.js" */

const predicate = "CPN ML, in which the name of a place stands for its tokens.";
const ltl = { takes: "Formula", example: "G F (size Eating > 0)", help: "Predicates with X, F, G and U." };

/** @type {Record<string, {asks: string, takes?: string, example?: string, help?: string}>} */
const kinds = {
  deadlock: { asks: "Can the net deadlock?" },
  reachable: { asks: "Can this ever hold?", takes: "Predicate", example: "size Eating = 2", help: predicate },
  invariant: { asks: "Does this always hold?", takes: "Predicate", example: "size Eating <= 2", help: predicate },
  bound: { asks: "How many tokens can a place hold?", takes: "Place", example: "Eating" },
  fireable: { asks: "Can a transition ever fire?", takes: "Transition", example: "Put down" },
  ctl: {
    asks: "Does a CTL formula hold?", takes: "Formula", example: "AG EF (size Eating = 0)",
    help: "Predicates with EX, EF, EG, AX, AF, AG, E[p U q] and A[p U q].",
  },
  ltl: { asks: "Does an LTL formula hold on every run?", ...ltl },
  fair: { asks: "Does an LTL formula hold on every fair run?", ...ltl },
  live: { asks: "Can every transition always fire again?" },
  sound: { asks: "Is it a sound workflow net?" },
};

/** @param {Shell} shell */
export function questionPanel(shell) {
  const kind = el("select", {}, ...Object.entries(kinds).map(([name, { asks }]) => new Option(asks, name)));
  const text = el("input", { className: "code", spellcheck: false, autocapitalize: "off" });
  const label = el("span", { className: "muted" });
  const help = el("p", { className: "muted" });
  const textField = el("div", {}, field(label, text), help);
  const limit = stateLimit();
  const anyTrace = el("input");
  const adapt = () => {
    const chosen = kinds[kind.value];
    textField.hidden = !chosen.takes;
    text.required = Boolean(chosen.takes);
    text.placeholder = `as in ${chosen.example}`;
    label.textContent = chosen.takes;
    help.textContent = chosen.help;
  };
  kind.onchange = adapt;
  adapt();
  return taskPanel({
    job: "ask",
    verb: "Ask",
    fields: [
      field("Question", kind), textField, limit.element,
      checkbox("Any trace will do, if it is found sooner", anyTrace),
    ],
    read: () => ({
      kind: kind.value, text: text.required ? text.value : "", maxStates: limit.read(), anyTrace: anyTrace.checked,
    }),
    restore(question) {
      kind.value = question.kind;
      text.value = question.text;
      limit.write(question.maxStates);
      anyTrace.checked = question.anyTrace;
      adapt();
    },
    show: (answer, question) => show(shell, answer, question),
  });
}

/**
 * @param {Shell} shell
 * @param {Answer} answer
 * @param {Question} question
 */
function show(shell, { verdict, reason, bound, technique, nodes, trace, warnings }, { kind, text }) {
  const words = bound
    ? { true: bound, false: "There is no bound", unknown: `Unknown: ${bound} so far` }
    : { true: "Yes", false: "No", unknown: "Unknown" };
  const about = `${kinds[kind].asks} ${text ? `${text}: ` : ""}${words[verdict]}.`;
  const how = [technique && `Technique: ${technique}.`, nodes > 0 && `Searched ${counted(nodes, "marking")}.`];
  return [
    el("div", { className: "answer" },
      el("p", {}, kinds[kind].asks, " ", el("code", {}, text)),
      el("p", { className: "verdict" }, words[verdict]),
      reason && el("p", {}, `${reason[0].toUpperCase()}${reason.slice(1)}.`),
      el("p", { className: "muted" }, how.filter(Boolean).join(" ")),
      trace && button(`Play the trace of ${counted(trace.steps, "step")}`, () => playTrace(shell, trace, about))),
    diagnosticsView(warnings),
  ];
}
