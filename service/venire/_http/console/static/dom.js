// Describes elements for Preact. A string only ever becomes text, so no caller can write markup.

export const { render } = preact;
export const { useEffect, useErrorBoundary, useLayoutEffect, useMemo, useRef, useState } =
  preactHooks;

/** `h("p.quiet", { id }, ...children)`, or `h(Component, ...)`. Properties are optional. */
export function h(kind, ...rest) {
  const properties = areProperties(rest[0]) ? rest.shift() : {};
  if (typeof kind !== "string") return preact.h(kind, properties, ...rest);
  const [tag, ...classes] = kind.split(".");
  const className = [...classes, properties.className].filter(Boolean).join(" ") || undefined;
  return preact.h(tag, { ...properties, className }, ...rest);
}

function areProperties(value) {
  const isPlain = value != null && Object.getPrototypeOf(value) === Object.prototype;
  return isPlain && !preact.isValidElement(value);
}

/** Tells a screen reader of a change away from the focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
