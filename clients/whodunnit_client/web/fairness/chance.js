// The dealer's draws, worked out anew from the seed. docs/fairness.md is the specification.

import { hmac, sha256 } from "./sha256.js";

const WORDS = 2 ** 32;

const fromHex = (/** @type {string} */ hex) =>
  (hex.match(/../g) ?? []).map((pair) => Number.parseInt(pair, 16));
const bytesOf = (/** @type {string} */ ascii) => [...ascii].map((char) => char.charCodeAt(0));

/** @param {string} seed In hex. */
export function commitmentTo(seed) {
  return sha256(fromHex(seed))
    .map((byte) => byte.toString(16).padStart(2, "0"))
    .join("");
}

/** @param {string} seed In hex. @param {Play.Seat[]} seats */
export function keyOf(seed, seats) {
  const parts = [...seats]
    .sort((a, b) => a.number - b.number)
    .map((seat) => bytesOf(atob(seat.entropy)));
  const mixed = parts.flatMap((part) => (part.length ? [part.length, ...part] : []));
  return sha256([...fromHex(seed), ...mixed]);
}

/** The numbers of one draw. */
export class Chance {
  #drawn = 0;

  /** @param {number[]} key @param {string} purpose @param {number} index */
  constructor(key, purpose, index) {
    this.key = key;
    this.label = `${purpose}/${index}`;
  }

  /** @param {number} bound */
  below(bound) {
    while (true) {
      const digest = hmac(this.key, bytesOf(`${this.label}/${this.#drawn++}`));
      const word = digest.slice(0, 4).reduce((sum, byte) => sum * 256 + byte);
      if (word < WORDS - (WORDS % bound)) return word % bound;
    }
  }

  /** @param {number} count */
  dice(count) {
    return Array.from({ length: count }, () => this.below(6) + 1);
  }

  /** @template T @param {readonly T[]} items */
  pick(items) {
    return /** @type {T} */ (items[this.below(items.length)]);
  }

  /** @template T @param {readonly T[]} items */
  shuffled(items) {
    const pile = [...items];
    for (let last = pile.length - 1; last > 0; last--) {
      const other = this.below(last + 1);
      [pile[last], pile[other]] = /** @type {[T, T]} */ ([pile[other], pile[last]]);
    }
    return pile;
  }
}
