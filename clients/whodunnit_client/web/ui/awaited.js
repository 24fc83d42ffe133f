// Something that the server has been asked for.

import { _ } from "../texts.js";
import { button } from "./controls.js";
import { h } from "./dom.js";
import { explain } from "./overlays.js";

/**
 * @template T
 * @param {import("../api/latest.js").Latest<T>} latest
 * @param {(value: T) => import("./dom.js").Child} show
 */
export function awaited(latest, show) {
  const retry = button(_("Try again"), () => latest.retry());
  const trouble = [
    h("p.aside", latest.error ? explain(latest.error) : "…"),
    !!latest.error && retry,
  ];
  return h("div.stack", { "aria-busy": latest.busy }, latest.value ? show(latest.value) : trouble);
}
