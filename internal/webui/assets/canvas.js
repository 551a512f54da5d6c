// The surface that shows a picture, which can be panned, zoomed, marked and drawn over.

import { Camera } from "./camera.js";
import { iconButton, icons } from "./controls.js";
import { el, svg } from "./dom.js";
import { listen } from "./gestures.js";
import { shortcut } from "./keys.js";
import { Picture } from "./picture.js";

/** @import { Box, Point, View } from "./camera.js" */
/** @import { Target } from "./picture.js" */

/**
 * What lies under a pointer. Only point and element are set on the bare page.
 * @typedef {object} Hit
 * @property {Point} point In the net, where y grows upward.
 * @property {Element} element The very element, which may be one of the overlay.
 * @property {string} [id] Of the object.
 * @property {string} [kind] place, transition, arc, note, inscription, tag or marking; or state or step.
 * @property {string} [part] Of an inscription, as diagnostics name it.
 * @property {string} [subpage] The ID of a substitution transition's subpage.
 */

/**
 * @typedef {object} Drag Points are in the net.
 * @property {(point: Point, event: PointerEvent) => void} move
 * @property {(point: Point, event: PointerEvent) => void} end
 * @property {() => void} [cancel] It was a click after all, or a second finger or Escape came.
 */

/**
 * @typedef {object} Tool
 * @property {(hit: Hit, event: PointerEvent) => Drag | null | void} [press] Without a drag, dragging pans.
 * @property {(hit: Hit, event: PointerEvent) => void} [click]
 * @property {(hit: Hit, event: PointerEvent) => boolean | void} [doubleClick] Unless it returns true, a click follows.
 * @property {(hit: Hit, event: PointerEvent) => void} [hover]
 * @property {(event: KeyboardEvent) => boolean | void} [key] Returns true if it has used the key.
 */

/** Below this scale, letters are under four pixels high. */
const leastLegible = 0.3;

export class Canvas {
  /** @type {Tool} */
  tool = {};
  picture = new Picture();
  /** For what is drawn over the picture. Its y grows downward. */
  overlay = svg("g", { class: "overlay" });
  #surface = svg("svg", { class: "surface" }, svg("g", {}, this.picture.element, this.overlay));
  camera = new Camera(this.#surface, () => this.#bounds(), () => this.#changed());
  element = el("div", { className: "canvas", tabIndex: 0, role: "application", ariaLabel: "Picture" }, this.#surface);
  /** @type {string | undefined} */
  #key;
  /**
   * Holds all that the overlay has asked room for on this page.
   * @type {Box | undefined}
   */
  #room;
  /** @type {Map<string, View>} */
  #views = new Map();
  /** @type {(() => void)[]} */
  #listeners = [];

  constructor() {
    const zoomIn = () => this.camera.zoom(1.25);
    const zoomOut = () => this.camera.zoom(0.8);
    const fit = () => this.camera.fit();
    shortcut("Arrows", "Pan the picture, or move in a list");
    shortcut("+", "Zoom in", zoomIn);
    shortcut("=", "", zoomIn);
    shortcut("-", "Zoom out", zoomOut);
    shortcut("0", "Fit the picture", fit);
    this.element.append(el("div", { className: "floating zoom" },
      iconButton("Zoom out", icons.minus, zoomOut),
      iconButton("Zoom in", icons.plus, zoomIn),
      iconButton("Fit", icons.fit, fit)));
    listen(this, this.#surface);
    new ResizeObserver(() => {
      this.camera.measure();
      this.camera.set(this.camera.view);
    }).observe(this.element);
  }

  /**
   * Shows a picture. Under the key of the last one, only what differs is replaced and the camera stays. Each key has
   * a camera of its own, which at first shows the whole picture.
   * @param {string} key
   * @param {string} text
   */
  show(key, text) {
    const same = key === this.#key;
    this.#views.set(this.#key, this.camera.view);
    this.#key = key;
    if (!same) this.camera.measure(); // now, so that the new picture is laid out only once, at its scale
    this.picture.set(text);
    if (same) {
      this.camera.view.fitted = false;
      this.#changed();
    } else {
      this.#room = undefined;
      this.camera.set(this.#views.get(key) ?? { ...this.camera.view, fitted: true });
    }
  }

  /**
   * Counts boxes of the overlay as part of the picture. A camera that shows the whole picture moves only if it must.
   * @param {Box[]} boxes
   */
  makeRoom(boxes) {
    if (boxes.length === 0) return;
    const box = boxes.reduce(union);
    this.#room = union(this.#room ?? box, box);
    if (this.camera.view.fitted && !this.camera.shows(box)) this.camera.fit();
  }

  /**
   * Gives a class to these targets and to no others.
   * @param {string} name
   * @param {Target[]} targets
   */
  mark(name, targets) {
    this.picture.mark(name, targets);
  }

  /**
   * Brings an object into the window, large enough to be read.
   * @param {Target} target
   */
  reveal(target, leastScale = 0.8) {
    /** @type {Box[]} */
    const boxes = this.picture.parts(target).map(element => element.getBBox())
      .filter(box => box.width + box.height > 0); // what is left out from afar has no size
    if (boxes.length > 0) this.camera.reveal(boxes.reduce(union), leastScale);
  }

  /**
   * Calls a listener when the camera has moved or the picture has changed.
   * @param {() => void} listener
   */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Point} point On the screen, as clientX and clientY. */
  toNet(point) {
    const { x, y } = this.camera.toPicture(point);
    return { x, y: -y };
  }

  /** @param {Point} point In the net. */
  toScreen({ x, y }) {
    return this.camera.toScreen({ x, y: -y });
  }

  /**
   * @param {{clientX: number, clientY: number}} event
   * @returns {Hit}
   */
  hitAt({ clientX, clientY }) {
    const element = document.elementFromPoint(clientX, clientY);
    const hit = { point: this.toNet({ x: clientX, y: clientY }), element };
    const group = element?.closest(".surface [data-id]");
    if (!(group instanceof SVGElement)) return hit;
    const { id, part } = group.dataset;
    const kind = group.classList[0] === "heads" ? "arc" : group.classList[0];
    return { ...hit, id, kind, part, subpage: this.picture.parts(id).find(p => p.dataset.subpage)?.dataset.subpage };
  }

  #bounds() {
    return union(this.picture.bounds, this.#room ?? this.picture.bounds);
  }

  #changed() {
    this.#surface.classList.toggle("far", this.picture.crowded && this.camera.view.scale < leastLegible);
    for (const listener of this.#listeners) listener();
  }
}

/** @type {(a: Box, b: Box) => Box} */
function union(a, b) {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  const height = Math.max(a.y + a.height, b.y + b.height) - y;
  return { x, y, width, height };
}
