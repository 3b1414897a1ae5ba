// Small drawings that sit beside the figures they show, so screen readers pass over them.

import { h } from "../dom.js";

/** An interval and its point on a `scale`. Either may be missing. */
export function range(scale, { value, interval, kind = "interval" }) {
  const [low, high] = [Math.min(...scale), Math.max(...scale)];
  const at = (x) => 100 * Math.min(1, Math.max(0, (x - low) / (high - low || 1)));
  const place = (element, from, to = from) => {
    element.style.left = `${at(Math.min(from, to))}%`;
    if (to !== from) element.style.width = `${Math.abs(at(to) - at(from))}%`;
    return element;
  };
  return h(
    "span.range",
    { ariaHidden: "true" },
    interval && place(h(`span.${kind}`), ...interval),
    value != null && place(h("span.point"), value),
  );
}

/** `parts` maps a kind of outcome to its count. */
export function shares(parts) {
  const part = ([kind, size]) => {
    const element = h(`span.${kind}`);
    element.style.flexGrow = size;
    return size > 0 && element;
  };
  return h("span.shares", { ariaHidden: "true" }, Object.entries(parts).map(part));
}
