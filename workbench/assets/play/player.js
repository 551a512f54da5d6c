// The moves of the game, and how the window follows them.

import { hideFailure } from "../notices.js";
import { catchUp, state } from "../store.js";
import { ask } from "./game.js";

/** @import { Shell } from "../shell.js" */
/** @import { Choice, Drawn } from "../types.js" */
/** @import { Card } from "./card.js" */

export class Player {
  #card;

  /**
   * @param {Shell} shell
   * @param {Card} card
   */
  constructor(shell, card) {
    this.shell = shell;
    this.#card = card;
  }

  get active() {
    return this.shell.mode?.name === "Play" && Boolean(state.play);
  }

  /**
   * Fires a transition's only binding, or else offers its bindings or says why it has none.
   * @param {Drawn} at
   */
  async fire(at) {
    hideFailure();
    /** @type {Choice | null} */
    const choice = await ask("fire", at);
    if (!choice) return;
    await this.shell.view.show(at, at.id, true);
    await this.#card.showChoice(at, "", true);
  }

  /** @param {{step: number} | {by: number}} target */
  go(target) {
    return this.#follow("go", target);
  }

  /** Goes a step forward, which is a random one where the run ends. */
  next() {
    return this.#follow("next");
  }

  /** @param {number} steps */
  async run(steps) {
    this.#begin();
    await ask("run", { steps });
    await catchUp();
    if (state.play?.note) await this.#showLast();
  }

  /**
   * @param {Drawn} at
   * @param {string} [filter]
   */
  async showTokens(at, filter) {
    await this.shell.view.show(at, at.id);
    await this.#card.showTokens(at, filter);
  }

  /**
   * @param {Drawn} at
   * @param {string} [filter]
   */
  async showChoice(at, filter) {
    await this.shell.view.show(at, at.id);
    await this.#card.showChoice(at, filter);
  }

  /**
   * @param {string} job
   * @param {object} [args]
   */
  async #follow(job, args) {
    this.#begin();
    await ask(job, args);
    await catchUp();
    await this.#showLast();
  }

  #begin() {
    hideFailure();
    this.#card.close();
  }

  async #showLast() {
    const at = state.play?.last?.at;
    if (at) await this.shell.view.show(at, at.id, true);
  }
}
