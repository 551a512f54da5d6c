// The page on the canvas, with its tokens. It follows the net as it is edited and played.

import { Canvas } from "/webui/canvas.js";
import { pushHash, readHash, replaceHash } from "/webui/hash.js";
import { MarkingOverlay } from "/webui/marking.js";
import { Navigator } from "/webui/navigator.js";
import { Hierarchy } from "/webui/outline.js";
import { coalesced, post } from "./api.js";
import { state, watch } from "./store.js";

/** @import { At } from "/webui/outline.js" */
/** @import { Target } from "/webui/picture.js" */
/** @typedef {"read" | "edit"} Purpose An editor shows no tokens, and each inscription just where the file has it. */

export class View {
  canvas = new Canvas();
  navigator = new Navigator((at, reveal) => this.show(at, reveal));
  hierarchy = new Hierarchy([]);
  /** Marks what goes with the tokens. A large page takes long to paint, so both should come in one frame. */
  afterTokens = () => {};
  #marking = new MarkingOverlay(this.canvas);
  /** @type {Purpose} */
  #purpose = "read";
  #drawn = { page: "", revision: -1, purpose: "" };
  /** @type {import("./types.js").Check["checked"]} */
  #checked = null;
  /** @type {(() => void)[]} */
  #listeners = [];

  /** Resolves when the canvas shows the present page of the latest revision. */
  draw = coalesced(async () => {
    const wanted = { page: this.at.page, revision: state.document.revision, purpose: this.#purpose };
    const sameNet = wanted.page === this.#drawn.page && wanted.revision === this.#drawn.revision;
    if (!sameNet || wanted.purpose !== this.#drawn.purpose) {
      /** @type {string} */
      const svg = await post("page", wanted);
      if (wanted.page !== this.at.page) return;
      if (wanted.page !== this.#drawn.page) this.#marking.show([]);
      const { fitted } = this.canvas.camera.view;
      this.canvas.show(wanted.page, svg || blank);
      if (sameNet) this.canvas.camera.view.fitted = fitted;
      this.#drawn = wanted;
    }
    for (const listener of this.#listeners) listener();
    this.#drawTokens();
  });

  #drawTokens = coalesced(async () => {
    const { page, revision } = this.#drawn;
    if (revision < 0) return;
    const places = Object.fromEntries((this.#purpose === "read" && state.play?.places || []).flatMap(
      ({ count, text, drawn }) => drawn.filter(at => this.isHere(at)).map(({ id }) => [id, { count, text }])));
    /** @type {import("/webui/marking.js").Tokens[] | null} */
    const tokens = Object.keys(places).length > 0 ? await post("spots", { page, places }) : [];
    if (page !== this.#drawn.page) return;
    this.#marking.show(this.#purpose === "read" && tokens || []); // the editor may have come meanwhile
    this.afterTokens();
  });

  constructor() {
    watch(["outline", "check"], () => this.#setPages());
    watch(["document"], () => this.draw());
    watch(["play"], () => this.#drawTokens());
  }

  get at() {
    return this.navigator.at;
  }

  /** @param {At} at */
  isHere({ page, instance }) {
    return page === this.at.page && instance === this.at.instance;
  }

  /**
   * Shows a page instance, and perhaps something on it. Back leads to the page before, unless passing is set.
   * @param {At} at
   * @param {Target} [target]
   */
  async show(at, target, passing = false) {
    if (!this.isHere(at)) {
      (passing ? replaceHash : pushHash)({ page: at.page, instance: at.instance ? at.instance + 1 : undefined });
      this.navigator.select(at);
    }
    await this.draw();
    if (!passing) this.canvas.mark("picked", target ? [target] : []);
    if (target) this.canvas.reveal(target, passing ? 0.4 : undefined);
  }

  /** Shows the page that the address names, or else the top page. */
  readAddress() {
    const { page, instance = "1" } = readHash();
    this.navigator.select({ page: this.hierarchy.pages.has(page) ? page : state.outline.top, instance: +instance - 1 });
    // An edit can make another page the top one, which must not take this one's place.
    if (page !== this.at.page) replaceHash({ page: this.at.page });
    this.draw();
  }

  /**
   * Calls a listener when another page, instance or revision is shown.
   * @param {() => void} listener
   */
  onDraw(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Purpose} purpose */
  drawFor(purpose) {
    this.#purpose = purpose;
    this.draw();
  }

  #setPages() {
    // The last instances serve while the net is checked again, so that the view stays on its own.
    if (!state.check?.running) this.#checked = state.check?.checked;
    const pages = state.outline.pages.map(page => ({ ...page, instances: this.#checked?.instances?.[page.id] }));
    this.hierarchy = new Hierarchy(pages);
    this.navigator.set(pages);
    this.navigator.trail.classList.toggle("only-page", pages.length < 2);
    this.readAddress();
  }
}

const blank = `<svg viewBox="-200 -150 400 300">\n<title/>\n<rect/>\n</svg>`;
