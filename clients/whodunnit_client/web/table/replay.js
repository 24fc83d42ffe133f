// Steps through a finished game, with every secret laid open.

import { _ } from "../texts.js";
import { button, iconButton, typed } from "../ui/controls.js";
import { h, redraw } from "../ui/dom.js";
import { Story } from "./story.js";

const STEP_MS = 900;

export class Replay {
  #step = 0;
  #timer = 0;

  /** @param {Play.Entry[]} entries @param {number} you @param {() => void} leave */
  constructor(entries, you, leave) {
    /** @type {Play.Event[]} */
    this.events = entries.map(({ event, secrets }) =>
      secrets.map((secret) => secret.part).reduce(merged, event),
    );
    /** Each step ends where the game waited for somebody. */
    this.stops = this.events.filter((e) => e.prompt || e.ended).map((e) => e.position);
    this.leave = leave;
    this.story = new Story(you);
    this.go(0);
  }

  /** @param {number} step */
  go(step) {
    this.#step = Math.max(0, Math.min(step, this.stops.length - 1));
    const stop = this.stops[this.#step] ?? 0;
    if (stop < this.story.view.position) this.story = new Story(this.story.view.you);
    for (const event of this.events.slice(this.story.view.position, stop)) this.story.add(event);
    if (this.#step === this.stops.length - 1) this.pause();
    redraw();
  }

  play() {
    if (this.#step === this.stops.length - 1) this.go(0);
    this.#timer = setInterval(() => this.go(this.#step + 1), STEP_MS);
  }

  pause() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  caption() {
    return _("Replay: step {step} of {steps}", { step: this.#step + 1, steps: this.stops.length });
  }

  controls() {
    const slider = h("input", {
      type: "range",
      max: this.stops.length - 1,
      value: String(this.#step),
      "aria-label": _("Step"),
      oninput: typed((value) => this.go(Number(value))),
    });
    const leave = () => {
      this.pause();
      this.leave();
    };
    return [
      this.#timer
        ? iconButton("pause", _("Pause"), () => this.pause())
        : iconButton("play", _("Play back"), () => this.play()),
      iconButton("back", _("Step back"), () => this.go(this.#step - 1)),
      slider,
      iconButton("next", _("Step forward"), () => this.go(this.#step + 1)),
      button(_("Done"), leave),
    ];
  }
}

/** Protobuf's merge: lists are joined, and whatever is set wins. @param {any} base @param {any} part @returns {any} */
function merged(base, part) {
  if (!base || !part || typeof part !== "object") return part || (base ?? part);
  if (Array.isArray(part)) return [...base, ...part];
  const fields = Object.keys(part).map((key) => [key, merged(base[key], part[key])]);
  return { ...base, ...Object.fromEntries(fields) };
}
