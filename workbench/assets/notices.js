// Messages: diagnostics, and the failure of something that the user asked for.

import { button, iconButton, icons } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { Refusal } from "./api.js";

/** @import { Diagnostic, Failure, Where } from "./types.js" */
/** @typedef {{locate: (where: Where) => (() => void) | undefined}} Locator */

const toast = el("div", { className: "toast floating", role: "alert", hidden: true });
/** @type {Locator | undefined} */
let locator;

/**
 * Says who can lead to the place of a diagnostic.
 * @param {Locator} by
 */
export function locateWith(by) {
  locator = by;
}

/** Shows each Refusal that nobody catches. */
export function showRefusals() {
  document.body.append(toast);
  addEventListener("unhandledrejection", event => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    showFailure(event.reason);
  });
  addEventListener("keydown", event => event.key === "Escape" && hideFailure());
}

/** @param {Failure} failure */
export function showFailure(failure) {
  fill(toast, el("div", { className: "grow" }, failureView(failure)), iconButton("Close", icons.close, hideFailure));
  toast.hidden = false;
}

export function hideFailure() {
  toast.hidden = true;
}

/** @param {Failure} failure */
export function failureView({ message, diagnostics }) {
  return diagnosticsView(diagnostics ?? [{ severity: "error", code: "", message }]);
}

/** @param {Diagnostic[]} [diagnostics] */
export function diagnosticsView(diagnostics = []) {
  const most = 200;
  return el("ul", { className: "diagnostics" },
    ...diagnostics.slice(0, most).map(diagnosticView),
    diagnostics.length > most && el("li", {}, `and ${diagnostics.length - most} more`));
}

/** @param {Diagnostic} diagnostic */
function diagnosticView({ severity, message, where = {}, fix }) {
  const line = where.source?.line ?? (where.text ? 0 : where.line);
  const place = [where.file, where.page, where.node, where.part, line && `line ${line}`].filter(Boolean).join(" · ");
  const go = locator?.locate(where);
  return el("li", { className: severity },
    el("p", {}, el("b", {}, `${severity[0].toUpperCase()}${severity.slice(1)} `), message),
    excerpt(where),
    fix && el("p", { className: "muted" }, `Fix: ${fix}`),
    place && (go ? button(place, go, "quiet") : el("p", { className: "muted" }, place)));
}

/**
 * Shows the line of a fault, with a mark on the word where it starts.
 * @param {Where} where
 */
function excerpt({ text, line = 1, column }) {
  if (!text || !column) return null;
  const letters = [...text.split("\n")[line - 1] ?? ""];
  const before = letters.slice(Math.max(column - 41, 0), column - 1).join("");
  const [, word, after] = /^([\w']+|.?)(.*)$/su.exec(letters.slice(column - 1, column + 60).join(""));
  return el("pre", {}, before.trimStart(), el("mark", {}, word || " "), after);
}
