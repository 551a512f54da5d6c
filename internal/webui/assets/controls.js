// Buttons, dialogs and other small parts that the style sheet knows.

import { el, svg } from "./dom.js";

/** An icon is a path of strokes in a square of 16. */
export const icons = {
  plus: "M8 3v10M3 8h10",
  minus: "M3 8h10",
  fit: "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",
  up: "M8 13V3M3.5 7.5 8 3l4.5 4.5",
  previous: "M10 3 5 8l5 5",
  next: "M6 3l5 5-5 5",
  first: "M12 3 7 8l5 5M4 3v10",
  last: "M4 3l5 5-5 5M12 3v10",
  close: "M4 4l8 8M12 4l-8 8",
  help: "M5.5 5.5a2.5 2.5 0 1 1 3.8 2.1C8.5 8.1 8 8.6 8 9.6M8 12.7v.1",
};

/** @param {string} path */
export function icon(path) {
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: path }));
}

/**
 * @param {string} label
 * @param {string} path
 * @param {() => void} action
 */
export function iconButton(label, path, action) {
  return el("button", { type: "button", className: "quiet square", title: label, ariaLabel: label, onclick: action },
    icon(path));
}

/**
 * @param {string} label
 * @param {() => void} action
 * @param {"" | "primary" | "quiet" | "danger"} [look]
 */
export function button(label, action, look = "") {
  return el("button", { type: "button", className: look, onclick: action }, label);
}

/**
 * Shows a modal dialog. It resolves to the label of the button that was pressed, or to "" if it was dismissed.
 * The first choice is the one that Enter makes.
 * @param {string} title
 * @param {Node | string} body
 * @param {string[]} [choices]
 * @returns {Promise<string>}
 */
export function dialog(title, body, choices = ["Close"]) {
  const buttons = choices.map((value, i) =>
    el("button", { value, className: i === 0 ? "primary" : "", formNoValidate: i > 0 }, value));
  const element = el("dialog", { ariaLabel: title },
    el("form", { method: "dialog" }, el("h2", {}, title), el("div", {}, body), el("footer", {}, ...buttons)));
  document.body.append(element);
  element.showModal();
  element.scrollTop = 0; // the focus may have gone to a button at its end
  return new Promise(resolve => {
    element.onclose = () => {
      element.remove();
      resolve(element.returnValue);
    };
  });
}
