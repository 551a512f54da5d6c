// A part of the state space, which grows by the successors of each marking that is clicked.

import { Canvas } from "/webui/canvas.js";
import { button } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { onHash, pushHash, readHash, replaceHash } from "/webui/hash.js";
import { call, coalesced } from "../api.js";
import { state, watch } from "../store.js";
import { checkbox, counted, table } from "../widgets.js";
import { playTrace } from "./task.js";

/** @import { Shell } from "../shell.js" */
/** @import { GraphPart, Trace } from "../types.js" */

const mostOpened = 100;

export class Graph {
  /** Describes the marking that was clicked last. */
  details = el("section", { className: "node" });
  #shell;
  #canvas = new Canvas();
  #detailed = el("input", { onchange: () => this.#draw() });
  #hint = el("p", { className: "hint muted" });
  #element = el("div", { className: "graph stack", hidden: true });
  /** @type {number[]} */
  #opened = [];

  #draw = coalesced(async () => {
    const opened = this.#opened;
    if (opened.length === 0) return;
    /** @type {GraphPart} */
    const part = await call("space.graph", { opened, brief: !this.#detailed.checked });
    if (opened !== this.#opened) return;
    this.#setShown(true);
    this.#canvas.show(`${opened} ${this.#detailed.checked}`, part.svg);
    this.#canvas.mark("selected", [String(part.node)]);
    this.#canvas.reveal(String(part.node), 0.6);
    this.#hint.textContent = part.full
      ? "The picture is full. Go to a marking by its number to start another."
      : "Click a marking to add its successors.";
    this.#describe(part);
  });

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    const number = el("input", { type: "number", min: "1", placeholder: "Go to", ariaLabel: "Number of a marking" });
    number.onkeydown = event => {
      if (event.key === "Enter" && number.value && number.reportValidity()) this.open(Number(number.value));
    };
    this.#element.append(
      el("div", { className: "toolbar" },
        button("Back to the net", () => this.close()), el("span", { className: "grow" }),
        checkbox("Show tokens", this.#detailed), number),
      this.#canvas.element, this.#hint);
    shell.frame.stage.append(this.#element);
    this.#canvas.tool = { click: ({ kind, id }) => kind === "state" ? this.#grow(Number(id)) : undefined };
    onHash(() => this.readAddress());
    watch(["space"], () => {
      number.max = String(state.space?.result?.nodes);
      if (!state.space?.result) this.close();
    });
  }

  /**
   * Starts a picture at a marking.
   * @param {number} node
   */
  open(node) {
    pushHash({ graph: node });
    this.readAddress();
  }

  close() {
    replaceHash({ graph: undefined });
    this.hide();
  }

  hide() {
    this.#opened = [];
    this.#setShown(false);
    fill(this.details);
  }

  readAddress() {
    const known = /** @param {number} node */ node => node >= 1 && node <= state.space?.result?.nodes;
    this.#opened = (readHash().graph ?? "").split("-").map(Number).filter(known);
    if (this.#opened.length > 0 && readHash().mode === "analyse") this.#draw();
    else this.hide();
  }

  /** @param {number} node */
  #grow(node) {
    // The first stays, since the picture starts from it.
    const [first, ...others] = this.#opened;
    pushHash({ graph: [first, ...others.filter(other => other !== node).slice(-mostOpened), node].join("-") });
    this.readAddress();
  }

  /** @param {boolean} shown */
  #setShown(shown) {
    this.#element.hidden = !shown;
    this.#shell.frame.element.classList.toggle("shows-graph", shown);
  }

  /** @param {GraphPart} part */
  #describe({ node, places, explored, arcs, arcCount, before }) {
    const hadFocus = this.details.contains(document.activeElement);
    /** @param {number} other */
    const link = other => button(String(other), () => this.#grow(other));
    const play = button("Play the way here", async () => {
      /** @type {Trace} */
      const trace = await call("space.path", { node });
      await playTrace(this.#shell, trace, `A shortest way to marking ${node}`);
    });
    fill(this.details,
      el("div", { className: "line" }, el("h3", { className: "grow" }, `Marking ${node}`), play),
      table("Tokens", ["Place", "Tokens"],
        places.map(({ name, count, text }) => [name, el("code", {}, text.replaceAll("\n", " ++ ") || count)])),
      arcs.length > 0 && table("Arcs", ["Transition", "Binding", "Leads to"],
        arcs.map(({ name, binding, target }) => [name, el("code", {}, binding), link(target)])),
      arcCount > arcs.length && el("p", { className: "muted" }, `These are the first of ${counted(arcCount, "arc")}.`),
      !explored && el("p", { className: "notice" }, "The search ended before it had found all arcs from here."),
      explored && arcCount === 0 && el("p", { className: "bad" }, "It is dead: nothing is enabled."),
      before.length > 0 && el("div", { className: "line chips" },
        el("span", { className: "muted" }, "Reached from"), ...before.map(link)));
    if (hadFocus) play.focus({ preventScroll: true });
    this.details.scrollIntoView({ block: "nearest" });
  }
}
