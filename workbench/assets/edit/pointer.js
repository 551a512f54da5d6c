// What the mouse and fingers do on the canvas while the net is edited.

import { add } from "./commands.js";
import { arcDrag, bandDrag, bendDrag, inscriptionDrag, moveDrag } from "./drags.js";
import { isNode } from "./editor.js";
import { gripOf } from "./grips.js";
import { editInPlace } from "./inline.js";

/** @import { Drag, Hit, Tool } from "/webui/canvas.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Toolbar } from "./toolbar.js" */

/**
 * @param {Editor} editor
 * @param {Toolbar} toolbar
 * @returns {Tool}
 */
export function pointerTool(editor, toolbar) {
  /**
   * An arc whose start was clicked, and whose end is yet to be.
   * @type {Drag | undefined}
   */
  let started;
  const abandon = () => {
    started?.cancel();
    started = undefined;
  };
  toolbar.onChoose(abandon);
  editor.shell.view.onDraw(abandon);
  let spaceIsDown = false;
  for (const type of /** @type {const} */ (["keydown", "keyup"])) {
    addEventListener(type, event => event.key === " " && (spaceIsDown = type === "keydown"));
  }
  addEventListener("blur", () => spaceIsDown = false);

  return {
    press: (hit, event) => spaceIsDown || started ? null : dragFrom(editor, toolbar, hit, event),
    hover: (hit, event) => started?.move(hit.point, event),
    click(hit, event) {
      const object = editor.objects.get(hit.id);
      const grip = gripOf(hit.element);
      const { tool } = toolbar;
      const from = grip && grip.bend === undefined ? editor.selected[0] : tool === "arc" && isNode(object) && object;
      if (started) {
        started.end(hit.point, event);
        started = undefined;
      } else if (from) {
        editor.select([from.id]);
        started = arcDrag(editor, from, toolbar.arcKind);
      } else if (object && (event.shiftKey || event.ctrlKey || event.metaKey || tool === "several")) {
        editor.toggle(object.id);
      } else if (object) {
        editor.select([object.id]);
      } else if (tool === "place" || tool === "transition" || tool === "note") {
        add(editor, tool, hit.point);
      } else if (!grip) {
        editor.select([]);
      }
    },
    doubleClick(hit) {
      const bend = gripOf(hit.element)?.bend;
      abandon();
      if (bend !== undefined) {
        const [{ id, bends }] = editor.selected;
        editor.apply(() => [{ bend: { id, points: bends.toSpliced(bend, 1) } }]);
      } else if (hit.subpage && !hit.part) {
        editor.shell.view.navigator.down(hit.id);
      } else if (editor.objects.has(hit.id)) {
        editInPlace(editor, hit.id, hit.part);
      }
      return true;
    },
  };
}

/**
 * Returns null to let the canvas pan.
 * @param {Editor} editor
 * @param {Toolbar} toolbar
 * @param {Hit} hit
 * @param {PointerEvent} event
 * @returns {Drag | null}
 */
function dragFrom(editor, { tool, arcKind }, hit, event) {
  const grip = gripOf(hit.element);
  const object = grip ? editor.selected[0] : editor.objects.get(hit.id);
  const byFinger = event.pointerType === "touch";
  if (!object) {
    const bands = tool === "several" || tool === "select" && !byFinger;
    return bands ? bandDrag(editor, hit.point, event.shiftKey || tool === "several") : null;
  }
  if (isNode(object) && (grip || tool === "arc" && !hit.part)) return arcDrag(editor, object, arcKind);
  // A finger that means to pan often lands on a line or a word.
  if (byFinger && (hit.part || !object.at) && !editor.selectedIds.includes(object.id)) return null;
  if (hit.part) return inscriptionDrag(editor, object.id, hit.part, hit.point);
  return object.at ? moveDrag(editor, object, hit.point) : bendDrag(editor, object, hit.point, grip?.bend);
}
