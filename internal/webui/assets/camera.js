// The window onto a picture. Lengths are in the picture's units, where y grows downward, unless they are pixels.

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{x: number, y: number}} Point */
/**
 * @typedef {object} View
 * @property {number} x The point in the middle of the window.
 * @property {number} y
 * @property {number} scale The pixels to a unit.
 * @property {boolean} [fitted] It shows the whole picture, and goes on doing so if the window changes size.
 */

export class Camera {
  /** @type {View} */
  view = { x: 0, y: 0, scale: 1 };
  #surface;
  #bounds;
  #moved;
  #width = 1;
  #height = 1;

  /**
   * @param {SVGSVGElement} surface Its one child is what the camera moves.
   * @param {() => Box} bounds Gives those of the picture.
   * @param {() => void} moved
   */
  constructor(surface, bounds, moved) {
    this.#surface = surface;
    this.#bounds = bounds;
    this.#moved = moved;
  }

  /** @param {View} view */
  set(view) {
    this.view = view.fitted ? this.#whole() : view;
    const { x, y, scale } = this.view;
    // A new viewBox would have the browser lay out all the text again, even for a pan.
    const matrix = [scale, 0, 0, scale, this.#width / 2 - x * scale, this.#height / 2 - y * scale];
    this.#surface.firstElementChild.setAttribute("transform", `matrix(${matrix.join(" ")})`);
    this.#moved();
  }

  fit() {
    this.set({ ...this.view, fitted: true });
  }

  /**
   * @param {number} right Pixels.
   * @param {number} down
   */
  pan(right, down) {
    const { x, y, scale } = this.view;
    this.set({ x: x + right / scale, y: y + down / scale, scale });
  }

  /**
   * @param {number} factor
   * @param {Point} [still] The point on the screen that stays where it is. The default is the middle.
   */
  zoom(factor, still) {
    const { x, y, scale } = this.view;
    const wanted = Math.min(8, Math.max(this.#whole().scale / 4, scale * factor));
    const at = still ? this.toPicture(still) : { x, y };
    this.set({ x: at.x + (x - at.x) * scale / wanted, y: at.y + (y - at.y) * scale / wanted, scale: wanted });
  }

  /**
   * Moves the window as needed for a box to be seen, at no less than a scale if the box then fits.
   * @param {Box} box
   * @param {number} leastScale
   */
  reveal(box, leastScale) {
    this.measure();
    const margin = 48;
    const { scale } = this.view;
    const fitting = Math.min(this.#width / (box.width + margin), this.#height / (box.height + margin));
    const wanted = Math.min(Math.max(scale, leastScale), fitting);
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    if (this.shows(box) && scale >= wanted) return;
    const bounds = this.#bounds();
    this.set({
      x: within(middle.x, bounds.x - margin / 2, bounds.width + margin, this.#width / wanted),
      y: within(middle.y, bounds.y - margin / 2, bounds.height + margin, this.#height / wanted),
      scale: wanted,
    });
  }

  /** @param {Box} box */
  shows(box) {
    const { x, y, scale } = this.view;
    return (Math.abs(2 * (box.x - x) + box.width) + box.width) * scale <= this.#width &&
      (Math.abs(2 * (box.y - y) + box.height) + box.height) * scale <= this.#height;
  }

  /** @param {Point} point On the screen. */
  toPicture(point) {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    const { x, y, scale } = this.view;
    return { x: x + (point.x - left - width / 2) / scale, y: y + (point.y - top - height / 2) / scale };
  }

  /** @param {Point} point In the picture. */
  toScreen(point) {
    const { left, top, width, height } = this.#surface.getBoundingClientRect();
    const { x, y, scale } = this.view;
    return { x: left + width / 2 + (point.x - x) * scale, y: top + height / 2 + (point.y - y) * scale };
  }

  /** Takes the size of the window, for which the browser must lay out what is in it. */
  measure() {
    this.#width = Math.max(this.#surface.parentElement.clientWidth, 1);
    this.#height = Math.max(this.#surface.parentElement.clientHeight, 1);
  }

  /** @returns {View} */
  #whole() {
    const { x, y, width, height } = this.#bounds();
    const scale = Math.min(1.25, 0.96 * this.#width / width, 0.96 * this.#height / height);
    return { x: x + width / 2, y: y + height / 2, scale, fitted: true };
  }
}

/**
 * Keeps the middle of a window near a point, and the window over the picture as far as it can.
 * @param {number} at
 * @param {number} from
 * @param {number} length
 * @param {number} window
 */
function within(at, from, length, window) {
  const half = Math.min(length, window) / 2;
  return Math.max(from + half, Math.min(from + length - half, at));
}
