// The grips on what is selected: the bend points of an arc, and the start of a new arc beside a node.

import { fill, svg } from "/webui/dom.js";
import { isNode } from "./editor.js";

/** @import { Point } from "/webui/camera.js" */
/** @import { Editor } from "./editor.js" */

/**
 * Returns the layer of grips, which keeps itself up to date.
 * @param {Editor} editor
 */
export function gripLayer(editor) {
  const layer = svg("g", { class: "grips" });
  const draw = () => {
    const [only, ...others] = editor.selected;
    const unit = 1 / editor.canvas.camera.view.scale;
    /** @type {(at: Point, attributes: Record<string, string | number>, ...marks: SVGElement[]) => SVGElement} */
    const grip = ({ x, y }, attributes, ...marks) =>
      svg("g", { ...attributes, transform: `translate(${x} ${-y}) scale(${unit})` },
        svg("circle", { class: "reach", r: 13 }), ...marks);
    if (!only || others.length > 0) {
      fill(layer);
    } else if (isNode(only)) {
      fill(layer, grip(besideNode(editor, only, unit), { class: "grip connector" },
        svg("title", {}, "Drag to draw an arc"), svg("circle", { r: 8 }), svg("path", { d: "M-4 0h8M1-3l3 3-3 3" })));
    } else {
      fill(layer, ...(only.bends ?? []).map((bend, index) =>
        grip(bend, { class: "grip bend", "data-bend": index }, svg("circle", { r: 4.5 }))));
    }
  };
  editor.onChange(draw);
  editor.canvas.onChange(draw);
  return layer;
}

/**
 * Returns a spot beside a node that its inscriptions and its tag leave free, if there is one.
 * @param {Editor} editor
 * @param {import("./types.js").Drawn} node
 * @param {number} unit The length of a pixel.
 */
function besideNode({ canvas }, { id, at, width, height }, unit) {
  const taken = canvas.picture.parts(id).filter(part => part.matches(".inscription, .tag")).map(part => part.getBBox());
  const spots = [[1, 0], [-1, 0], [1, 1], [1, -1], [-1, 1]].map(([right, up]) =>
    ({ x: at.x + right * (width / 2 + 18 * unit), y: at.y + up * (height / 2 + 8 * unit) }));
  /** @param {Point} spot */
  const isFree = ({ x, y }) => taken.every(box =>
    Math.abs(x - box.x - box.width / 2) > box.width / 2 + 9 * unit ||
    Math.abs(-y - box.y - box.height / 2) > box.height / 2 + 9 * unit);
  return spots.find(isFree) ?? spots[0];
}

/**
 * Tells which grip an element is part of, if any.
 * @param {Element | null} element
 */
export function gripOf(element) {
  const grip = element?.closest(".grip");
  if (!(grip instanceof SVGElement)) return undefined;
  return { bend: grip.dataset.bend === undefined ? undefined : Number(grip.dataset.bend) };
}
