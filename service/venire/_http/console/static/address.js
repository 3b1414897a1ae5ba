// The address holds the view, its filters and what is selected in it, so a reload loses none.
// Addresses are fragments, so any gateway prefix will do.

import { h } from "./dom.js";

export function readAddress() {
  const [path, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [section, name = ""] = path.split("/");
  return {
    section: section || "try",
    name: decoded(name),
    query: Object.fromEntries(new URLSearchParams(query.join("?"))),
  };
}

/** A list among the values repeats its parameter. */
export function pathAndQuery(path, query = {}) {
  const given = Object.entries(query)
    .flatMap(([name, value]) => [value].flat().map((each) => [name, each]))
    .filter(([, value]) => value != null && value !== "");
  const search = given.length ? `?${new URLSearchParams(given)}` : "";
  return path.map(encodeURIComponent).join("/") + search;
}

export function link(path, text, query) {
  return h("a", { href: `#/${pathAndQuery(path, query)}` }, text);
}

/** A link to this view, with some of its query changed. Null takes a parameter away. */
export function linkHere(text, changes) {
  return link(here(), text, { ...readAddress().query, ...changes });
}

export function go(path, query) {
  location.hash = `#/${pathAndQuery(path, query)}`;
}

export function amend(changes) {
  go(here(), { ...readAddress().query, ...changes });
}

export function here() {
  const { section, name } = readAddress();
  return name ? [section, name] : [section];
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
