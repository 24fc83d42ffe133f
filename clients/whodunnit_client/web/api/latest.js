// An answer that is fetched while drawing, and fetched again when its question changes.

import { redraw } from "../ui/dom.js";

/** @template T */
export class Latest {
  /** The last answer stays until the next is in, so that nothing flickers. @type {T | undefined} */
  value;
  /** @type {unknown} */
  error;
  busy = false;
  /** @type {unknown} */
  #asked;

  /** One call at a time: the redraw after it asks what is wanted by then.
   * @param {unknown} question @param {() => Promise<T>} fetch */
  want(question, fetch) {
    if (!this.busy && question !== this.#asked) {
      this.#asked = question;
      this.#load(fetch);
    }
    return this;
  }

  retry() {
    this.#asked = undefined;
  }

  /** @param {() => Promise<T>} fetch */
  async #load(fetch) {
    this.busy = true;
    try {
      this.value = await fetch();
      this.error = undefined;
    } catch (error) {
      this.value = undefined;
      this.error = error;
    }
    this.busy = false;
    redraw();
  }
}
