// What keys do on the canvas while the net is edited.

import { shortcut } from "/webui/keys.js";
import { add, connectSelected, copy, duplicate, freeSpot, move, moveToSubpage, paste, remove } from "./commands.js";
import { isNode } from "./editor.js";
import { grid, minus } from "./geometry.js";
import { editInPlace } from "./inline.js";

/** @import { Point } from "/webui/camera.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Toolbar } from "./toolbar.js" */

/** @type {Record<string, Point>} */
const directions = {
  ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: 1 }, ArrowDown: { x: 0, y: -1 },
};

/**
 * Returns the handler of the keys that are pressed on the canvas.
 * @param {Editor} editor
 * @param {Toolbar} toolbar
 * @returns {(event: KeyboardEvent) => boolean}
 */
export function keyHandler(editor, toolbar) {
  const rename = () => editInPlace(editor, editor.selectedIds[0]);
  const enter = () => {
    const { tool } = toolbar;
    if (tool === "place" || tool === "transition" || tool === "note") add(editor, tool, freeSpot(editor));
    else rename();
  };
  const escape = () => {
    if (toolbar.tool === "select") editor.select([]);
    toolbar.choose("select");
  };
  /** @type {[string, string, () => void][]} */
  const keys = [
    ["Enter", "add with the chosen tool, or change the selection's text", enter],
    ["F2", "", rename],
    ["Escape", "", escape],
    ["Delete", "delete the selection", () => remove(editor)],
    ["Backspace", "", () => remove(editor)],
    ["j", "select the next object; k goes back", () => step(editor, 1)],
    ["k", "", () => step(editor, -1)],
    ["c", "draw an arc between the two selected nodes", () => connectSelected(editor)],
    ["d", "go down to the subpage", () => editor.shell.view.navigator.down(editor.selectedIds[0])],
    ["Ctrl+a", "select all", () => editor.select(editor.form.objects.filter(({ at }) => at).map(({ id }) => id))],
    ["Ctrl+c", "copy", () => copy(editor)],
    ["Ctrl+x", "cut", () => copy(editor, true)],
    ["Ctrl+v", "paste, also on another page", () => paste(editor)],
    ["Ctrl+d", "duplicate", () => duplicate(editor)],
    ["Ctrl+g", "move to a subpage", () => moveToSubpage(editor)],
  ];
  for (const [key, does] of keys) {
    if (does) shortcut(key, `Edit: ${does}`);
  }
  shortcut("Ctrl+Arrows", "Edit: select the next node that way; with Shift, as well");
  return event => {
    const command = event.ctrlKey || event.metaKey;
    const direction = directions[event.key];
    if (event.altKey) return false;
    if (direction && command) return selectToward(editor, direction, event.shiftKey);
    if (direction) {
      if (!editor.selected.some(({ at }) => at)) return false;
      const length = event.shiftKey ? 1 : grid;
      move(editor, { x: direction.x * length, y: direction.y * length });
      return true;
    }
    const action = keys.find(([key]) => key === `${command ? "Ctrl+" : ""}${event.key}`)?.[2];
    action?.();
    return action !== undefined;
  };
}

/**
 * @param {Editor} editor
 * @param {number} by
 */
function step(editor, by) {
  const { objects } = editor.form;
  const at = objects.indexOf(editor.selected.at(-1));
  const next = objects.at((at < 0 ? Math.min(by, 0) : at + by) % objects.length);
  if (!next) return;
  editor.select([next.id]);
  editor.canvas.reveal(next.id);
}

/**
 * @param {Editor} editor
 * @param {Point} direction
 * @param {boolean} adds
 */
function selectToward(editor, direction, adds) {
  const last = editor.selected.findLast(isNode);
  const { x, y } = editor.canvas.camera.view;
  const costs = editor.form.objects.filter(isNode).flatMap(({ id, at }) => {
    const off = minus(at, last?.at ?? { x, y: -y });
    const ahead = off.x * direction.x + off.y * direction.y;
    const aside = Math.abs(off.x * direction.y - off.y * direction.x);
    return ahead > 0 || !last ? [{ id, cost: Math.abs(ahead) + 2 * aside }] : [];
  });
  const [best] = costs.sort((a, b) => a.cost - b.cost);
  if (best) {
    editor.select([...adds ? editor.selectedIds.filter(id => id !== best.id) : [], best.id]);
    editor.canvas.reveal(best.id);
  }
  return true;
}
