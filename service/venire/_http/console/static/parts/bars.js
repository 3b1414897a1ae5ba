// Small drawings that sit beside the figures they show, so screen readers pass over them.

import { h } from "../dom.js";

/** An interval and its point on a `scale`. Either may be missing. */
export function range(scale, { value, interval, kind = "interval" }) {
  const [low, high] = [Math.min(...scale), Math.max(...scale)];
  const at = (x) => 100 * Math.min(1, Math.max(0, (x - low) / (high - low || 1)));
  const place = (selector, from, to = from) => {
    const width = to === from ? null : `${Math.abs(at(to) - at(from))}%`;
    return h(selector, { style: { left: `${at(Math.min(from, to))}%`, width } });
  };
  return h(
    "span.range",
    { ariaHidden: "true" },
    interval && place(`span.${kind}`, ...interval),
    value != null && place("span.point", value),
  );
}

/** `parts` maps a kind of outcome to its count. */
export function shares(parts) {
  const part = ([kind, size]) => size > 0 && h(`span.${kind}`, { style: { flexGrow: size } });
  return h("span.shares", { ariaHidden: "true" }, Object.entries(parts).map(part));
}
