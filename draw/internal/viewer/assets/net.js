// The pages of a net, with a run on them if there is one.

import { el } from "/webui/dom.js";
import { pushHash, readHash, replaceHash } from "/webui/hash.js";
import { shortcut } from "/webui/keys.js";
import { Navigator } from "/webui/navigator.js";
import { entriesOf } from "/webui/search.js";
import { data, pictureOf } from "./data.js";
import { Declarations } from "./declarations.js";
import { RunView } from "./run.js";

/** @import { Canvas } from "/webui/canvas.js" */
/** @import { Frame } from "/webui/frame.js" */
/** @import { At } from "/webui/outline.js" */

/**
 * Where the user wants to be. What is left out stays as it is.
 * @typedef {object} Destination
 * @property {At} [at]
 * @property {number} [step]
 * @property {string} [reveal] The ID of an object to bring into sight.
 * @property {string} [pick] The same, and to make it and its arcs stand out.
 * @property {boolean} [passing] The move is too small for Back to undo by itself.
 */

export class NetView {
  #frame;
  #canvas;
  #navigator = new Navigator((at, reveal) => this.#go({ at, reveal }));
  #declarations = new Declarations(data.outline.declarations);
  #empty = el("p", { className: "empty" }, "There is nothing on this page.");
  /** @type {RunView | undefined} */
  #run;

  /**
   * @param {Frame} frame
   * @param {Canvas} canvas
   */
  constructor(frame, canvas) {
    this.#frame = frame;
    this.#canvas = canvas;
    frame.stage.prepend(this.#navigator.trail);
    canvas.element.append(this.#empty);
    this.#navigator.set(data.outline.pages);
    if (data.run) this.#run = new RunView(frame, canvas, data.run, destination => this.#go(destination));
    frame.add("left", "Pages", this.#navigator.tree);
    if (data.outline.declarations.length > 0) frame.add("left", "Declarations", this.#declarations.element);
    canvas.tool = {
      click: ({ id, kind }) => kind === "step" ? this.#go({ step: Number(id) }) : this.#pick(id),
      doubleClick: ({ id }) => this.#navigator.down(id),
    };
    shortcut("Escape", "Leave the search; clear the marked arcs", () => this.#pick(undefined));
  }

  /** Shows what the address says. */
  restore() {
    const hash = readHash();
    const known = data.outline.pages.some(page => page.id === hash.page);
    const at = { page: known ? hash.page : data.outline.top, instance: Number(hash.instance ?? 1) - 1 };
    const step = known || hash.step ? Number.parseInt(hash.step) || 0 : data.run?.first;
    const fired = this.#run?.destination(step, at);
    // A page that is asked for holds, even if the step happens elsewhere.
    const elsewhere = fired?.at.page !== at.page || fired.at.instance !== at.instance;
    this.#show(!fired || (known || data.asked) && elsewhere ? { at, step } : fired);
  }

  entries() {
    return [
      ...entriesOf(data.outline,
        (page, item) => this.#go({ at: this.#instanceOf(page.id), pick: item?.id }),
        declaration => {
          this.#frame.open("Declarations");
          this.#declarations.reveal(declaration);
        }),
      ...this.#run?.entries() ?? [],
    ];
  }

  /** @param {string} page */
  #instanceOf(page) {
    return page === this.#navigator.at.page ? this.#navigator.at : { page, instance: 0 };
  }

  /** @param {Destination} destination */
  #go(destination) {
    this.#show(destination);
    const { page, instance } = this.#navigator.at;
    const write = destination.passing ? replaceHash : pushHash;
    write({ page, instance: instance > 0 ? instance + 1 : undefined, step: this.#run?.step || undefined });
  }

  /** @param {Destination} destination */
  #show({ at = this.#navigator.at, step, reveal, pick }) {
    const turned = at.page !== this.#navigator.at.page;
    this.#navigator.select(at);
    if (turned) this.#canvas.show(at.page, pictureOf(at.page));
    this.#empty.hidden = this.#canvas.picture.element.hasChildNodes();
    if (turned || pick) this.#pick(pick);
    this.#run?.show(this.#navigator.at, step);
    if (pick ?? reveal) this.#canvas.reveal(pick ?? reveal);
  }

  /**
   * Makes an object and its arcs stand out, which is how a dense page can be read.
   * @param {string | undefined} id
   */
  #pick(id) {
    this.#canvas.mark("picked", id ? [id, ...this.#canvas.picture.arcsAt(id)] : []);
  }
}
