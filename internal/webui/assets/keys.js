// Keys that work everywhere but in a field.

import { dialog } from "./controls.js";
import { closest, el } from "./dom.js";

/**
 * @typedef {object} Shortcut
 * @property {string} does
 * @property {() => void} [action] None if the key is handled elsewhere, and only listed.
 */

/** @type {Map<string, Shortcut>} */
const shortcuts = new Map();

/**
 * @param {string} key As in KeyboardEvent.key, or like "Ctrl+z" and "Ctrl+Shift+z". Ctrl stands for Command too.
 * @param {string} does Empty if the key is not to be listed.
 * @param {() => void} [action]
 */
export function shortcut(key, does, action) {
  shortcuts.set(key, { does, action });
}

export function showShortcuts() {
  const rows = [...shortcuts].filter(([, { does }]) => does)
    .flatMap(([key, { does }]) => [el("dt", {}, el("kbd", {}, key)), el("dd", {}, does)]);
  dialog("Keys", el("dl", { className: "pairs" }, ...rows));
}

/** @param {KeyboardEvent} event */
function nameOf({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  // Many keyboards need Alt or AltGr for a character such as [.
  if (altKey) return key.length === 1 ? key : `Alt+${key}`;
  if (ctrlKey || metaKey) return `Ctrl+${shiftKey ? "Shift+" : ""}${key.length === 1 ? key.toLowerCase() : key}`;
  return key;
}

addEventListener("keydown", event => {
  const name = nameOf(event);
  const action = shortcuts.get(name)?.action;
  if (!action || event.defaultPrevented || closest(event, "dialog")) return;
  const typing = closest(event, "input:not([type=range], [type=checkbox]), textarea, select, [contenteditable]");
  const moving = /^(Arrow|Page|Home|End)/.test(name) && closest(event, ".dock, input");
  if (moving || typing && name !== "Ctrl+s") return;
  event.preventDefault();
  action();
});

shortcut("?", "Show these keys", showShortcuts);
