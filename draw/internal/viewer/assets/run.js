// A trace on the pages of its net: the marking in the picture and as a list, and the step that led to it.

import { button } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { MarkingOverlay } from "/webui/marking.js";
import { Hierarchy } from "/webui/outline.js";
import { data } from "./data.js";
import { History } from "./history.js";
import { Player } from "./player.js";

/** @import { Canvas } from "/webui/canvas.js" */
/** @import { Frame } from "/webui/frame.js" */
/** @import { At } from "/webui/outline.js" */
/** @import { Entry } from "/webui/search.js" */
/** @import { Playback } from "./data.js" */
/** @import { Destination } from "./net.js" */

const listedColors = 200;

export class RunView {
  #canvas;
  #playback;
  #go;
  #history;
  #overlay;
  /** @type {Player | undefined} */
  #player;
  #hierarchy = new Hierarchy(data.outline.pages);
  #contents = el("dl", { className: "contents scroll", tabIndex: 0 });
  #follow = button("Follow", () => {
    this.#follow.ariaPressed = String(this.#follow.ariaPressed !== "true");
  }, "quiet");
  /** @type {At} */
  #at;

  /**
   * @param {Frame} frame
   * @param {Canvas} canvas
   * @param {Playback} playback
   * @param {(destination: Destination) => void} go
   */
  constructor(frame, canvas, playback, go) {
    this.#canvas = canvas;
    this.#playback = playback;
    this.#go = go;
    this.#history = new History(playback);
    this.#overlay = new MarkingOverlay(canvas);
    this.#follow.ariaPressed = "true";
    this.#follow.title = "Turn to the page on which each step happens";
    if (playback.steps.length > 0) {
      this.#player = new Player(playback, at => this.#whereIs(at),
        (step, passing) => go({ ...this.destination(step, this.#at), passing }));
      if (this.#hierarchy.pages.size > 1) this.#player.element.firstElementChild.append(this.#follow);
      frame.stage.append(this.#player.element);
      if (playback.findings) {
        frame.add("right", "Findings", this.#player.findings.element);
        frame.count("Findings", playback.findings.length);
      }
      frame.add("right", "Steps", this.#player.steps.element);
    }
    frame.add("lower", "Marking", this.#contents);
  }

  get step() {
    return this.#history.step;
  }

  /**
   * Says where to look at a step, for one who is at a page.
   * @param {number} step
   * @param {At} at
   * @returns {Destination}
   */
  destination(step, at) {
    step = Math.max(0, Math.min(step, this.#playback.steps.length));
    const firing = this.#playback.steps[step - 1];
    if (!this.#isPage(at)) return { step, at, reveal: step > 0 ? String(step) : undefined };
    if (!firing || this.#follow.ariaPressed !== "true") return { step, at };
    return { step, at: { page: firing.page, instance: firing.instance }, reveal: firing.transition };
  }

  /**
   * @param {At} at
   * @param {number} [step]
   */
  show(at, step = this.step) {
    this.#at = at;
    this.#history.goTo(step);
    this.#player?.show(this.step);
    const onPage = this.#isPage(at);
    const steps = onPage || this.step === 0 ? [] : this.#playback.steps.map((_, i) => String(i + 1));
    this.#canvas.mark("future", steps.slice(this.step));
    this.#canvas.mark("fired", onPage ? this.#firedOn(at) : [String(this.step)]);
    const places = this.#placesOf(at).map(place => ({ ...place, ...this.#history.contentOf(place.index) }));
    const { spots, lines: rows, columns } = this.#playback;
    this.#overlay.show(places.filter(({ count }) => onPage && count > 0n).map(({ id, count, lines }) =>
      ({ place: id, count: String(count), text: excerpt(lines, rows, columns), spot: spots[at.page][id] })));
    this.#list(places);
  }

  /** @returns {Entry[]} */
  entries() {
    const { steps, findings = [] } = this.#playback;
    /** @param {number} step */
    const goTo = step => () => this.#go(this.destination(step, this.#at));
    const drawn = this.#whereDrawn();
    return [
      ...findings.map(({ step, title, text }) => ({ name: title, text, where: `finding · ${step}`, go: goTo(step) })),
      ...steps.map(({ name, binding }, i) => ({ name, text: binding, where: `step ${i + 1}`, go: goTo(i + 1) })),
      ...[...this.#history.arrivals()].map(({ place, token, step }) => {
        const { at, id, name } = drawn.get(place);
        const where = `token · ${name} · step ${step}`;
        return { name: token, where, go: () => this.#go({ at, step, pick: id }) };
      }),
    ];
  }

  /**
   * A sequence diagram is no page of the net.
   * @param {At} at
   */
  #isPage(at) {
    return Object.hasOwn(this.#playback.spots, at.page);
  }

  /** @param {At} at */
  #whereIs({ page, instance }) {
    const { name, instances } = this.#hierarchy.pages.get(page);
    if (instances.length > 1) return `${name} ${instances[instance].name}`;
    return Object.keys(this.#playback.spots).length > 1 ? name : "";
  }

  /**
   * Returns the places of a page instance under the names that its picture gives them, and for a diagram all places.
   * @param {At} at
   */
  #placesOf(at) {
    if (!this.#isPage(at)) return this.#playback.places.map(({ name }, index) => ({ id: "", name, index }));
    const { items, instances } = this.#hierarchy.pages.get(at.page);
    return instances?.[at.instance].places.map((index, i) => ({ id: items[i].id, name: items[i].name, index })) ?? [];
  }

  /** Finds for each place of the compiled net one on a page, as high up as there is one. */
  #whereDrawn() {
    /** @type {Map<number, {at: At, id: string, name: string}>} */
    const drawn = new Map();
    for (const { page } of this.#hierarchy.tree()) {
      for (const instance of page.instances?.keys() ?? []) {
        const at = { page: page.id, instance };
        for (const { id, name, index } of this.#placesOf(at)) if (!drawn.has(index)) drawn.set(index, { at, id, name });
      }
    }
    return drawn;
  }

  /**
   * Returns the transition that has just fired with its arcs, or the substitution transition that it lies under.
   * @param {At} at
   */
  #firedOn({ page, instance }) {
    let fired = /** @type {At & {transition: string}} */ (this.#playback.steps[this.step - 1]);
    const here = () => fired?.page === page && fired.instance === instance;
    if (here()) return [fired.transition, ...this.#canvas.picture.arcsAt(fired.transition)];
    while (fired && !here()) fired = this.#hierarchy.above(fired);
    return fired ? [fired.transition] : [];
  }

  /** @param {{name: string, index: number, count: bigint, lines: string[]}[]} places */
  #list(places) {
    const changed = new Set(this.#playback.steps[this.step - 1]?.moves.map(move => move.p));
    const listed = places.filter(({ index, count }) => count > 0n || changed.has(index));
    fill(this.#contents,
      ...listed.flatMap(({ name, index, count, lines }) => [
        el("dt", { className: changed.has(index) ? "changed" : "" },
          el("span", {}, name), el("span", { className: "badge" }, String(count))),
        el("dd", {}, el("pre", {}, excerpt(lines, listedColors, Infinity))),
      ]),
      listed.length === 0 && el("p", { className: "empty" }, "No place here has a token."));
  }
}

/**
 * @param {string[]} lines
 * @param {number} rows
 * @param {number} columns
 */
function excerpt(lines, rows, columns) {
  const shown = lines.length > rows ? [...lines.slice(0, rows - 1), `… ${lines.length - rows + 1} more`] : lines;
  return shown.map(line => line.length > columns ? `${line.slice(0, columns - 1)}…` : line).join("\n");
}
