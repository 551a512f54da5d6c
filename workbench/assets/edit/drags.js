// What a drag shows while it lasts, and the edit that it ends in.

import { fill, svg } from "/webui/dom.js";
import { connect, move, snapToNodes } from "./commands.js";
import { isNode } from "./editor.js";
import { border, distanceToSegment, minus, pathThrough, plus, snap } from "./geometry.js";

/** @import { Point } from "/webui/camera.js" */
/** @import { Drag } from "/webui/canvas.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Drawn } from "./types.js" */

/** What stands in for the picture until the server has drawn the edit. */
export class Sketch {
  #canvas;
  #layer = svg("g", { class: "sketch" });
  /** @type {Set<SVGGraphicsElement>} */
  #touched = new Set();

  /** @param {Editor} editor */
  constructor({ canvas }) {
    this.#canvas = canvas;
  }

  /**
   * @param {Record<string, Point[][]>} lines By their class.
   */
  draw(lines) {
    this.#canvas.overlay.append(this.#layer);
    fill(this.#layer, ...Object.entries(lines).map(([look, courses]) =>
      svg("path", { class: look, d: courses.map(pathThrough).join("") })));
  }

  /**
   * @param {import("/webui/picture.js").Target} target
   * @param {Point} by
   */
  shift(target, by) {
    for (const element of this.#touch(target)) element.style.translate = `${by.x}px ${-by.y}px`;
  }

  /** @param {string} id */
  hide(id) {
    for (const element of this.#touch(id)) element.style.visibility = "hidden";
  }

  clear = () => {
    this.#layer.remove();
    for (const { style } of this.#touched) Object.assign(style, { translate: "", visibility: "" });
    this.#touched.clear();
  };

  /** @param {import("/webui/picture.js").Target} target */
  #touch(target) {
    const elements = this.#canvas.picture.parts(target);
    for (const element of elements) this.#touched.add(element);
    return elements;
  }
}

/**
 * Returns the course of an arc, from its transition to its place.
 * @param {Editor} editor
 * @param {Drawn} arc
 * @param {Point[]} bends
 * @param {(node: Drawn) => Point} [middleOf]
 */
function courseOf({ objects }, arc, bends, middleOf = node => node.at) {
  const transition = objects.get(arc.transition);
  const place = objects.get(arc.place);
  const from = middleOf(transition);
  const to = middleOf(place);
  return [border(transition, from, bends[0] ?? to), ...bends, border(place, to, bends.at(-1) ?? from)];
}

/**
 * Moves the selection. The object that is held snaps, unless Alt is down.
 * @param {Editor} editor
 * @param {Drawn} held
 * @param {Point} start
 * @returns {Drag}
 */
export function moveDrag(editor, held, start) {
  const sketch = new Sketch(editor);
  let by = { x: 0, y: 0 };
  return {
    move(point, event) {
      if (!editor.selectedIds.includes(held.id)) editor.select([held.id]);
      const moving = new Set(editor.selected.filter(({ at }) => at).map(({ id }) => id));
      const free = plus(held.at, minus(point, start));
      const { at, guides } = event.altKey ? { at: rounded(free), guides: [] } : snapToNodes(editor, free, moving);
      by = minus(at, held.at);
      const courses = [];
      for (const object of editor.form.objects) {
        const ends = [object.place, object.transition].filter(id => moving.has(id)).length;
        if (moving.has(object.id) || ends === 2) sketch.shift(object.id, by);
        if (ends !== 1 || !editor.objects.has(object.place) || !editor.objects.has(object.transition)) continue;
        sketch.hide(object.id);
        courses.push(courseOf(editor, object, object.bends ?? [], node =>
          moving.has(node.id) ? plus(node.at, by) : node.at));
      }
      sketch.draw({ guide: guides, course: courses });
    },
    end: () => by.x || by.y ? move(editor, by).finally(sketch.clear) : sketch.clear(),
    cancel: sketch.clear,
  };
}

/** @param {Point} point */
function rounded({ x, y }) {
  return { x: Math.round(x), y: Math.round(y) };
}

/**
 * @param {Editor} editor
 * @param {string} id
 * @param {string} part
 * @param {Point} start
 * @returns {Drag}
 */
export function inscriptionDrag(editor, id, part, start) {
  const sketch = new Sketch(editor);
  const handle = editor.handle(id);
  return {
    move: point => sketch.shift({ id, part }, minus(point, start)),
    end: point => editor.apply(() => [{ moveInscription: { id: handle.id, part, by: rounded(minus(point, start)) } }])
      .finally(sketch.clear),
    cancel: sketch.clear,
  };
}

/**
 * Selects the nodes and notes whose middles lie in a box.
 * @param {Editor} editor
 * @param {Point} start
 * @param {boolean} adds Keeps what is selected.
 * @returns {Drag}
 */
export function bandDrag(editor, start, adds) {
  const sketch = new Sketch(editor);
  const before = adds ? editor.selectedIds : [];
  /** @param {Point} end */
  const within = end => editor.form.objects
    .filter(({ at }) => at && (at.x - start.x) * (at.x - end.x) <= 0 && (at.y - start.y) * (at.y - end.y) <= 0)
    .map(({ id }) => id);
  return {
    move(point) {
      sketch.draw({ band: [[start, { x: point.x, y: start.y }, point, { x: start.x, y: point.y }, start]] });
      editor.canvas.mark("selected", [...before, ...within(point)]);
    },
    end(point) {
      sketch.clear();
      editor.select([...before, ...within(point)]);
    },
    cancel() {
      sketch.clear();
      editor.tell();
    },
  };
}

/**
 * Draws an arc from a node to another, or to a new one on the bare page.
 * @param {Editor} editor
 * @param {Drawn} from
 * @param {string} kind
 * @returns {Drag}
 */
export function arcDrag(editor, from, kind) {
  const sketch = new Sketch(editor);
  /** @param {PointerEvent} event */
  const nodeAt = event => {
    const hit = editor.canvas.hitAt(event);
    return hit.kind === "inscription" ? undefined : [editor.objects.get(hit.id)].find(isNode);
  };
  const cancel = () => {
    sketch.clear();
    editor.canvas.mark("target", []);
  };
  return {
    move(point, event) {
      const over = nodeAt(event);
      const fits = over && over.kind !== from.kind;
      const end = fits ? border(over, over.at, from.at) : point;
      sketch.draw({ course: [[border(from, from.at, end), end]] });
      editor.canvas.mark("target", fits ? [over.id] : []);
    },
    end(point, event) {
      const over = nodeAt(event);
      if (over?.id === from.id) cancel();
      else connect(editor, from.id, over?.id ?? point, kind).finally(cancel);
    },
    cancel,
  };
}

/**
 * Moves a bend point, or without an index makes one. One that is dropped on a straight line is removed.
 * @param {Editor} editor
 * @param {Drawn} arc
 * @param {Point} start
 * @param {number} [index]
 * @returns {Drag}
 */
export function bendDrag(editor, arc, start, index) {
  const sketch = new Sketch(editor);
  const handle = editor.handle(arc.id);
  const points = [editor.objects.get(arc.transition).at, ...arc.bends ?? [], editor.objects.get(arc.place).at];
  const gaps = points.slice(1).map((to, i) => distanceToSegment(start, points[i], to));
  const at = 1 + (index ?? gaps.indexOf(Math.min(...gaps)));
  if (index !== undefined) points.splice(at, 1);
  const reach = 6 / editor.canvas.camera.view.scale;
  let bends = arc.bends ?? [];
  return {
    move(point, event) {
      const neighbours = points.slice(at - 1, at + 1);
      const snapped = event.altKey ? { at: rounded(point), guides: [] } : snap(point, neighbours, reach);
      const straight = distanceToSegment(point, neighbours[0], neighbours[1]) < reach;
      bends = (straight ? points : points.toSpliced(at, 0, snapped.at)).slice(1, -1);
      sketch.hide(arc.id);
      sketch.draw({ course: [courseOf(editor, arc, bends)] });
    },
    end() {
      editor.select([handle.id]);
      editor.apply(() => [{ bend: { id: handle.id, points: bends } }]).finally(sketch.clear);
    },
    cancel: sketch.clear,
  };
}
