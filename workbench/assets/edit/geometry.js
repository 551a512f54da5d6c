// Points and lines, for what is drawn while something is dragged. As in the net, y grows upward.

/** @import { Point } from "/webui/camera.js" */
/** @import { Drawn } from "./types.js" */

export const grid = 10;

/** @type {(p: Point, q: Point) => Point} */
export const plus = (p, q) => ({ x: p.x + q.x, y: p.y + q.y });
/** @type {(p: Point, q: Point) => Point} */
export const minus = (p, q) => ({ x: p.x - q.x, y: p.y - q.y });
/** @type {(p: Point, q: Point) => number} */
export const distance = (p, q) => Math.hypot(p.x - q.x, p.y - q.y);

/**
 * Returns how far a point is from the segment between two others.
 * @param {Point} point
 * @param {Point} from
 * @param {Point} to
 */
export function distanceToSegment(point, from, to) {
  const along = minus(to, from);
  const off = minus(point, from);
  const share = Math.max(0, Math.min(1, (off.x * along.x + off.y * along.y) / (distance(from, to) ** 2 || 1)));
  return distance(point, { x: from.x + share * along.x, y: from.y + share * along.y });
}

/**
 * Returns where the line from a node's middle toward a point leaves the node.
 * @param {Drawn} node
 * @param {Point} middle
 * @param {Point} toward
 */
export function border(node, middle, toward) {
  const { x, y } = minus(toward, middle);
  const across = 2 * x / node.width;
  const up = 2 * y / node.height;
  const times = Math.max(1, node.kind === "place" ? Math.hypot(across, up) : Math.max(Math.abs(across), Math.abs(up)));
  return { x: middle.x + x / times, y: middle.y + y / times };
}

/**
 * Brings a point in line with another that is within reach, or else onto the grid.
 * @param {Point} point
 * @param {Point[]} others
 * @param {number} reach
 * @returns {{at: Point, guides: Point[][]}} The guides run to the points that it is in line with.
 */
export function snap(point, others, reach) {
  const at = { x: Math.round(point.x / grid) * grid, y: Math.round(point.y / grid) * grid };
  const partners = [];
  for (const axis of /** @type {const} */ (["x", "y"])) {
    const [nearest] = others.filter(other => Math.abs(other[axis] - point[axis]) <= reach)
      .sort((a, b) => distance(a, point) - distance(b, point));
    if (!nearest) continue;
    at[axis] = nearest[axis];
    partners.push(nearest);
  }
  return { at, guides: partners.map(partner => [partner, at]) };
}

/**
 * Returns the value of an SVG path through the points.
 * @param {Point[]} points
 */
export function pathThrough(points) {
  return `M${points.map(({ x, y }) => `${x} ${-y}`).join("L")}`;
}
