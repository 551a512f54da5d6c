// Tokens, drawn over a page.

import { svg } from "./dom.js";
import { Layer } from "./layer.js";

/**
 * What a marked place shows. It mirrors sheet.Tokens in the Go code.
 * @typedef {object} Tokens
 * @property {string} place
 * @property {string} count
 * @property {string} text
 * @property {Spot} spot
 */
/** @typedef {{badge: [number, number], tie: [number, number], share: [number, number]}} Spot */

const fontSize = 9.6;
const lineHeight = 11.2;
// Measuring here, and not in the document, spares a layout for each box.
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `${fontSize}px Verdana, "DejaVu Sans", sans-serif`;

export class MarkingOverlay {
  #layer = new Layer("markings");
  #canvas;

  /** @param {import("./canvas.js").Canvas} canvas */
  constructor(canvas) {
    this.#canvas = canvas;
    canvas.overlay.append(this.#layer.element);
  }

  /** @param {Tokens[]} marked */
  show(marked) {
    const byKey = new Map(marked.map(tokens => [JSON.stringify(tokens), tokens]));
    this.#layer.update([...byKey.keys()], missing => {
      const fresh = missing.map(key => byKey.get(key));
      this.#canvas.makeRoom(fresh.filter(({ text }) => text).map(boxOf));
      return fresh.map(draw);
    });
  }
}

/** @param {Tokens} tokens */
function draw(tokens) {
  const { place, count, text, spot } = tokens;
  const [x, y] = spot.badge;
  const width = Math.max(16, 7 * count.length + 8);
  return svg("g", { class: "marking", "data-id": place, "font-size": fontSize },
    text && drawBox(tokens),
    svg("g", { class: "count" },
      svg("rect", { x: x - width / 2, y: y - 8, width, height: 16, rx: 8 }),
      svg("text", { x, y: y + 3.5 }, count)));
}

/**
 * The box grows away from the badge.
 * @param {Tokens} tokens
 */
function boxOf({ text, spot: { tie, share } }) {
  const lines = text.split("\n");
  const width = Math.max(...lines.map(line => ruler.measureText(line).width)) + 6;
  const height = lines.length * lineHeight + 3;
  return { x: tie[0] - share[0] * width, y: tie[1] - share[1] * height, width, height };
}

/** @param {Tokens} tokens */
function drawBox(tokens) {
  const { x, y, width, height } = boxOf(tokens);
  const { badge, tie } = tokens.spot;
  const lines = tokens.text.split("\n");
  return svg("g", { class: "tokens" },
    svg("path", { d: `M${badge}L${tie}` }),
    svg("rect", { x, y, width, height, rx: 2 }),
    svg("text", {}, ...lines.map((line, i) => svg("tspan", { x: x + 3, y: y + 10.3 + i * lineHeight }, line))));
}
