// Small parts that several panels use.

import { el } from "/webui/dom.js";

/** @import { Child } from "/webui/dom.js" */

/**
 * Gives "1 step" or "2,000 steps".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * @param {Child} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return el("label", { className: "field" }, label, control);
}

/**
 * @param {string} label
 * @param {HTMLInputElement} box
 */
export function checkbox(label, box) {
  box.type = "checkbox";
  return el("label", { className: "check" }, box, label);
}

/**
 * @param {string} label
 * @param {string[]} headings
 * @param {Child[][]} rows
 */
export function table(label, headings, rows) {
  return el("div", { className: "table" },
    el("table", { ariaLabel: label },
      el("thead", {}, el("tr", {}, ...headings.map(heading => el("th", { scope: "col" }, heading)))),
      el("tbody", {}, ...rows.map(row => el("tr", {}, ...row.map(cell => el("td", {}, ...breakable(cell))))))));
}

/**
 * Lets a long name wrap between its words, so that it does not push the figures out of sight.
 * @param {Child} cell
 */
function breakable(cell) {
  return typeof cell === "string" ? cell.split(/(?<=[_'])/).flatMap(part => [part, el("wbr")]) : [cell];
}

/**
 * Hands the browser a file to save.
 * @param {string} name
 * @param {BlobPart} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Returns a file's name without its extension.
 * @param {string} name
 */
export function stem(name) {
  return name.replace(/\.[^.]*$/, "");
}
