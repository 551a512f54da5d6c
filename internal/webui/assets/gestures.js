// What the mouse, fingers and keys do on a canvas. Its tool is asked first, and the rest moves the camera.

/** @import { Canvas, Drag } from "./canvas.js" */
/** @import { Point } from "./camera.js" */

/** @param {MouseEvent} event */
const pointOf = event => ({ x: event.clientX, y: event.clientY });
/** @type {(p: Point, q: Point) => number} */
const distance = (p, q) => Math.hypot(p.x - q.x, p.y - q.y);
/** @type {(p: Point, q: Point) => Point} */
const between = (p, q) => ({ x: (p.x + q.x) / 2, y: (p.y + q.y) / 2 });

/**
 * @param {Canvas} canvas
 * @param {SVGSVGElement} surface
 */
export function listen(canvas, surface) {
  const pointers = new Pointers(canvas);
  surface.addEventListener("pointerdown", event => pointers.down(event));
  surface.addEventListener("pointermove", event => {
    if (event.buttons === 0) canvas.tool.hover?.(canvas.hitAt(event), event);
  });
  addEventListener("pointermove", event => pointers.move(event));
  addEventListener("pointerup", event => pointers.up(event));
  addEventListener("pointercancel", () => pointers.abandon());
  surface.addEventListener("wheel", wheelHandler(canvas), { passive: false });
  canvas.element.addEventListener("keydown", event => {
    if (event.target !== canvas.element) return;
    const abandoned = event.key === "Escape" && pointers.abandon();
    if (abandoned || canvas.tool.key?.(event) || moveByKey(canvas, event)) event.preventDefault();
  });
}

class Pointers {
  #canvas;
  /** @type {Map<number, Point>} */
  #down = new Map();
  /**
   * The press that may still be a click.
   * @type {{at: Point, hit: import("./canvas.js").Hit} | null}
   */
  #press = null;
  /** @type {Drag | null | undefined | void} */
  #drag = null;
  #lastClick = { at: { x: 0, y: 0 }, time: -Infinity };

  /** @param {Canvas} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
  }

  /** @param {PointerEvent} event */
  down(event) {
    if (event.button > 1) return;
    if (event.isPrimary) this.abandon();
    this.#canvas.element.focus({ preventScroll: true });
    this.#down.set(event.pointerId, pointOf(event));
    if (this.#down.size > 1 || event.button === 1) {
      this.#cancel();
      return;
    }
    const hit = this.#canvas.hitAt(event);
    this.#press = { at: pointOf(event), hit };
    this.#drag = this.#canvas.tool.press?.(hit, event);
  }

  /** @param {PointerEvent} event */
  move(event) {
    const from = this.#down.get(event.pointerId);
    const to = pointOf(event);
    if (!from || this.#press && distance(this.#press.at, to) < slack(event)) return;
    this.#press = null;
    this.#down.set(event.pointerId, to);
    const { camera } = this.#canvas;
    const other = [...this.#down.values()].find(point => point !== to);
    if (other) {
      camera.pan((from.x - to.x) / 2, (from.y - to.y) / 2);
      camera.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1), between(to, other));
    } else if (this.#drag) {
      this.#drag.move(this.#canvas.toNet(to), event);
    } else {
      camera.pan(from.x - to.x, from.y - to.y);
    }
  }

  /** @param {PointerEvent} event */
  up(event) {
    if (!this.#down.delete(event.pointerId)) return;
    const press = this.#press;
    const drag = this.#drag;
    if (!press) {
      this.#drag = null;
      if (drag) drag.end(this.#canvas.toNet(pointOf(event)), event);
      return;
    }
    this.#cancel();
    // The browser's own double click does not come from a finger, nor if the first click replaced the element.
    const last = this.#lastClick;
    const double = event.timeStamp - last.time < 450 && distance(last.at, press.at) < 2 * slack(event);
    this.#lastClick = { at: press.at, time: double ? -Infinity : event.timeStamp };
    const { tool } = this.#canvas;
    if (!double || !tool.doubleClick?.(press.hit, event)) tool.click?.(press.hit, event);
  }

  /** Ends the gesture with no effect, and reports whether there was one. */
  abandon() {
    const busy = this.#down.size > 0;
    this.#down.clear();
    this.#cancel();
    return busy;
  }

  #cancel() {
    if (this.#drag) this.#drag.cancel?.();
    this.#drag = null;
    this.#press = null;
  }
}

/**
 * How many pixels a pointer may slip in a click.
 * @param {PointerEvent} event
 */
function slack(event) {
  return event.pointerType === "touch" ? 10 : 4;
}

/**
 * A wheel zooms, and so does a pinch on a touchpad, which comes with Ctrl. A scroll that goes sideways pans, for as
 * long as it lasts.
 * @param {Canvas} canvas
 * @returns {(event: WheelEvent) => void}
 */
function wheelHandler({ camera }) {
  let pannedAt = -Infinity;
  return event => {
    event.preventDefault();
    const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 32;
    const right = event.deltaX * pixels;
    const down = event.deltaY * pixels;
    if (event.shiftKey) {
      camera.pan(right || down, 0);
    } else if (!event.ctrlKey && (right !== 0 || event.timeStamp - pannedAt < 200)) {
      pannedAt = event.timeStamp;
      camera.pan(right, down);
    } else {
      const notches = Math.max(-1, Math.min(1, down / (event.ctrlKey ? 20 : 100)));
      camera.zoom(1.2 ** -notches, pointOf(event));
    }
  };
}

/**
 * @param {Canvas} canvas
 * @param {KeyboardEvent} event
 */
function moveByKey({ camera }, event) {
  /** @type {Record<string, [number, number]>} */
  const pans = { ArrowLeft: [-60, 0], ArrowRight: [60, 0], ArrowUp: [0, -60], ArrowDown: [0, 60] };
  const pan = event.altKey || event.ctrlKey || event.metaKey ? undefined : pans[event.key];
  if (pan) camera.pan(...pan);
  return pan !== undefined;
}
