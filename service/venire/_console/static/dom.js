// Builds elements. A string only ever becomes a text node, so no caller or judge can write markup.

/** `h("p.quiet", { id }, ...children)`. Properties are optional. Null and false add nothing. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (rest[0] && Object.getPrototypeOf(rest[0]) === Object.prototype) {
    Object.assign(element, rest.shift());
  }
  return fill(element, ...rest);
}

export function fill(element, ...children) {
  const shown = children.flat(Infinity).filter((child) => child != null && child !== false);
  element.replaceChildren(...shown);
  return element;
}

export function address(path, query = {}) {
  return `#/${pathAndQuery(path, query)}`;
}

export function pathAndQuery(path, query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "");
  const search = given.length ? `?${new URLSearchParams(given)}` : "";
  return path.map(encodeURIComponent).join("/") + search;
}

export function link(path, text, query = {}) {
  return h("a", { href: address(path, query) }, text);
}

/** Tells a screen reader of a change away from the focus. */
export function announce(text) {
  document.getElementById("announcer").textContent = text;
}
