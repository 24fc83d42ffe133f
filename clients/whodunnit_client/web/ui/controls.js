// Buttons and form fields.

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Attributes, Child } from "./dom.js" */

/** @param {Child} words @param {() => unknown} onclick @param {Attributes} more */
export function button(words, onclick, more = {}) {
  return h("button.button", { type: "button", onclick, ...more }, words);
}

/** @param {Child} words @param {() => unknown} onclick @param {Attributes} more */
export function primary(words, onclick, more = {}) {
  return button(words, onclick, { class: "primary", ...more });
}

/** @param {string} words @param {Attributes} more */
export function submit(words, more = {}) {
  return h("button.button.primary", { type: "submit", ...more }, words);
}

/** @param {string} id @param {string} name @param {() => unknown} onclick @param {Attributes} more */
export function iconButton(id, name, onclick, more = {}) {
  const attributes = { type: "button", title: name, "aria-label": name, onclick, ...more };
  return h("button.icon-button", attributes, icon(id));
}

/** @param {(value: string) => unknown} set */
export function typed(set) {
  return (/** @type {{ target: HTMLInputElement }} */ event) => set(event.target.value);
}

/** @param {string} name @param {string} value @param {(value: string) => unknown} set @param {Attributes} more */
export function textField(name, value, set, more = {}) {
  const input = h("input", { type: "text", value, oninput: typed(set), ...more });
  return h("label.field", h("span.legend", name), input);
}

/** @param {string} name @param {boolean} checked @param {(checked: boolean) => unknown} set */
export function toggle(name, checked, set) {
  const input = h("input", { type: "checkbox", checked, onchange: () => set(!checked) });
  return h("label.toggle", input, name);
}

/**
 * One of a few, as radio buttons that look like a row of keys or, with a class, like cards.
 * @template T
 * @param {string} legend
 * @param {[T, Child][]} options
 * @param {T} chosen
 * @param {(value: T) => unknown} set
 * @param {string} look
 */
export function choice(legend, options, chosen, set, look = "keys") {
  const radios = options.map(([value, face]) => {
    const input = { type: "radio", name: legend, checked: value === chosen, required: true };
    return h("label.option", h("input", { ...input, onchange: () => set(value) }), face);
  });
  return h("fieldset", h("legend.legend", legend), h("div", { class: look }, radios));
}
