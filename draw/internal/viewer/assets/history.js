// The markings of a trace, found by moving tokens forward and back.

/** @import { Move, Playback } from "./data.js" */

export class History {
  /** The number of steps that have been taken. */
  step = 0;
  #playback;
  /**
   * For each place, the count of each token by its number.
   * @type {Map<number, bigint>[]}
   */
  #marking;

  /** @param {Playback} playback */
  constructor(playback) {
    this.#playback = playback;
    this.#marking = playback.places.map(() => new Map());
    this.#apply(playback.start, 1n);
  }

  /** @param {number} step */
  goTo(step) {
    const { steps } = this.#playback;
    while (this.step < Math.min(step, steps.length)) this.#apply(steps[this.step++].moves, 1n);
    while (this.step > Math.max(step, 0)) this.#apply(steps[--this.step].moves, -1n);
  }

  /**
   * Returns the number of tokens on a place, and a line for each colour.
   * @param {number} place
   */
  contentOf(place) {
    const { tokens, ranks, plain } = this.#playback.places[place];
    const present = [...this.#marking[place]].sort(([a], [b]) => ranks[a] - ranks[b]);
    return {
      count: present.reduce((sum, [, count]) => sum + count, 0n),
      lines: plain ? [] : present.map(([token, count]) => `${count}\`${tokens[token]}`),
    };
  }

  /** Lists each coloured token with its place, and the step after which it is first there. */
  *arrivals() {
    const { places, start, steps } = this.#playback;
    const seen = places.map(() => new Set());
    for (const [step, moves] of [start, ...steps.map(firing => firing.moves)].entries()) {
      for (const { p, t } of moves) {
        if (!places[p].plain && !seen[p].has(t)) yield { place: p, token: places[p].tokens[t], step };
        seen[p].add(t);
      }
    }
  }

  /**
   * @param {Move[]} moves
   * @param {bigint} sign
   */
  #apply(moves, sign) {
    for (const { p, t, n } of moves) {
      const count = (this.#marking[p].get(t) ?? 0n) + sign * BigInt(n);
      if (count === 0n) this.#marking[p].delete(t);
      else this.#marking[p].set(t, count);
    }
  }
}
