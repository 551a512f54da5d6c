// What buttons, keys and gestures ask for.

import { post } from "../api.js";
import { isNode, textOf } from "./editor.js";
import { distance, snap } from "./geometry.js";
import { editInPlace } from "./inline.js";

/** @import { Point } from "/webui/camera.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Edit } from "./types.js" */

/** @typedef {"place" | "transition" | "note"} Addable */

const adders = { place: "addPlace", transition: "addTransition", note: "addNote" };

/** A field would bring up the keyboard of a phone, and cover the picture. */
const typesAtOnce = () => !matchMedia("(pointer: coarse)").matches;

/**
 * Snaps a point to the nodes of the page.
 * @param {Editor} editor
 * @param {Point} point
 * @param {Set<string>} [but] The nodes to leave out.
 */
export function snapToNodes(editor, point, but) {
  const others = editor.form.objects.filter(object => isNode(object) && !but?.has(object.id));
  return snap(point, others.map(({ at }) => at), 6 / editor.canvas.camera.view.scale);
}

/**
 * @param {Editor} editor
 * @param {Addable} kind
 * @param {Point} point
 */
export async function add(editor, kind, point) {
  const { at } = snapToNodes(editor, point);
  const [id] = await editor.apply(() => [{ [adders[kind]]: { page: editor.page, at } }]);
  editor.select([id]);
  if (typesAtOnce()) editInPlace(editor, id);
}

/**
 * Returns a free spot to the right of the selection, or from the middle of the window on.
 * @param {Editor} editor
 */
export function freeSpot(editor) {
  const { x, y } = editor.canvas.camera.view;
  const at = { ...editor.selected.findLast(isNode)?.at ?? { x, y: -y } };
  while (editor.form.objects.some(object => isNode(object) && distance(object.at, at) < 100)) at.x += 140;
  return at;
}

/**
 * Adds an arc. One that ends at a point ends at a new node there.
 * @param {Editor} editor
 * @param {string} fromId
 * @param {string | Point} end
 * @param {string} [kind]
 */
export async function connect(editor, fromId, end, kind = "") {
  const from = editor.handle(fromId);
  const to = typeof end === "string" ? editor.handle(end) : { id: "$1" };
  const created = await editor.apply(() => {
    const arc = { connect: { from: from.id, to: to.id, kind } };
    if (typeof end === "string") return [arc];
    const other = editor.objects.get(from.id)?.kind === "place" ? adders.transition : adders.place;
    return [{ [other]: { page: editor.page, at: snapToNodes(editor, end).at } }, arc];
  });
  const added = editor.objects.get(created[0]);
  editor.select([created[0]]);
  const wantsText = isNode(added) || textOf(editor.objects.get(added?.place), "colour set") !== "";
  if (wantsText && typesAtOnce()) editInPlace(editor, added.id);
}

/** @param {Editor} editor */
export function canConnect({ selected }) {
  return selected.length === 2 && selected.every(isNode) && selected[0].kind !== selected[1].kind;
}

/** @param {Editor} editor */
export function connectSelected(editor) {
  if (canConnect(editor)) connect(editor, editor.selectedIds[0], editor.selectedIds[1]);
}

/**
 * Makes an edit of the selection, if there is one.
 * @param {Editor} editor
 * @param {(ids: string[]) => Edit} make
 */
function onSelection(editor, make) {
  return editor.apply(() => editor.selectedIds.length > 0 ? [make(editor.selectedIds)] : []);
}

/**
 * @param {Editor} editor
 * @param {Point} by
 */
export function move(editor, by) {
  return onSelection(editor, ids => ({ move: { ids, by } }));
}

/** @param {Editor} editor */
export async function remove(editor) {
  const before = editor.selection;
  await onSelection(editor, ids => ({ delete: { ids } }));
  if (editor.selection === before) editor.select([]);
  editor.canvas.element.focus();
}

/** @param {Editor} editor */
export async function duplicate(editor) {
  editor.select(await onSelection(editor, ids => ({ duplicate: { ids, by: { x: 40, y: -60 } } })));
}

/**
 * @param {Editor} editor
 * @param {boolean} [cuts] Deletes what it has copied.
 */
export function copy(editor, cuts) {
  return editor.inTurn(async () => {
    const ids = editor.selectedIds;
    await post("copy", { ids });
    editor.canPaste = true;
    if (cuts) await editor.send([{ delete: { ids } }], editor.startSeries());
  });
}

/** @param {Editor} editor */
export async function paste(editor) {
  const ids = await editor.apply(() => [{ paste: { page: editor.page, at: snap(freeSpot(editor), [], 0).at } }]);
  editor.select(ids);
  editor.canvas.reveal(ids[0], 0);
}

/** @param {Editor} editor */
export async function moveToSubpage(editor) {
  const [id] = await onSelection(editor, ids => ({ moveToSubpage: { ids } }));
  if (id) editor.select([id]);
}

/** @param {Editor} editor */
export async function addPage(editor) {
  const [page] = await editor.apply(() => [{ addPage: {} }]);
  await editor.shell.view.show({ page, instance: 0 });
}
