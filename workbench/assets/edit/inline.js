// Editing a name or an inscription where it stands in the picture.

import { el } from "/webui/dom.js";
import { textOf } from "./editor.js";
import { PartField } from "./field.js";
import { capital } from "./widgets.js";

/** @import { Editor } from "./editor.js" */

/** @type {{update: () => void, close: () => void} | undefined} */
let open;

/**
 * Keeps the open field on its object.
 * @param {Editor} editor
 */
export function followInPlace(editor) {
  editor.onChange(() => open?.update());
  editor.canvas.onChange(() => open?.update());
  // A tap is followed by mouse events, which would take the focus from the field that it has just opened.
  editor.canvas.element.addEventListener("mousedown", event => {
    if (open && event.target instanceof SVGElement) event.preventDefault();
  });
}

/**
 * Opens a field on an object. Tab leads to its next text, and Escape takes back what was typed.
 * @param {Editor} editor
 * @param {string} id
 * @param {string} [part] The default is its first.
 */
export function editInPlace(editor, id, part = editor.objects.get(id)?.fields[0]?.part) {
  open?.close();
  if (!part || !editor.active) return;
  const { canvas } = editor;
  const handle = editor.handle(id);
  const field = new PartField(editor, handle, part, { label: `${capital(part)} in the picture` });
  const box = el("div", { className: "floating inline" }, el("span", { className: "muted" }, capital(part)),
    field.element);
  const anchor = footOf(editor, id, part);
  const update = () => {
    const object = editor.objects.get(handle.id);
    if (object) field.update(textOf(object, part));
    const frame = canvas.element.getBoundingClientRect();
    const { x, y } = canvas.toScreen(anchor);
    box.style.left = within(x - frame.left - box.offsetWidth / 2, frame.width - box.offsetWidth);
    box.style.top = within(y - frame.top + 8, frame.height - box.offsetHeight);
  };
  const close = () => {
    if (open?.close !== close) return;
    open = undefined;
    field.input.blur();
    box.remove();
  };
  box.addEventListener("keydown", event => {
    if (event.key === "Escape") field.takeBack();
    if (event.key !== "Tab") return;
    event.preventDefault();
    const parts = editor.objects.get(handle.id)?.fields.map(other => other.part) ?? [];
    const next = parts[parts.indexOf(part) + (event.shiftKey ? -1 : 1)];
    if (next) editInPlace(editor, handle.id, next);
    else canvas.element.focus();
  }, true);
  field.input.addEventListener("blur", close);
  open = { update, close };
  canvas.element.append(box);
  update();
  field.input.focus({ preventScroll: true });
  field.input.select();
}

/**
 * Returns the point below an inscription, or below its object if it is not drawn. For an arc, that is its middle.
 * @param {Editor} editor
 * @param {string} id
 * @param {string} part
 */
function footOf({ canvas, objects }, id, part) {
  const [element] = canvas.picture.parts({ id, part });
  const { x, y, width, height } = element?.getBBox() ?? { ...canvas.camera.view, width: 0, height: 0 };
  const isLine = objects.get(id)?.kind === "arc" && !element?.dataset.part;
  return { x: x + width / 2, y: -(y + (isLine ? height / 2 : height)) };
}

/**
 * @param {number} offset
 * @param {number} room
 */
function within(offset, room) {
  return `${Math.max(4, Math.min(offset, room - 4))}px`;
}
