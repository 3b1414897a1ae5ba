// Fields, and the values in them.

import { h, useState } from "../dom.js";
import { recall, remember } from "../storage.js";

/** `bind(name)` gives a control's properties. Under a `draft` name, the values outlive a reload. */
export function useForm(initial, draft) {
  const [values, setValues] = useState(() => ({
    ...initial,
    ...(draft && JSON.parse(recall(`draft-${draft}`))),
  }));
  const set = (changes) =>
    setValues((old) => {
      const changed = { ...old, ...changes };
      if (draft) keepDraft(draft, changed);
      return changed;
    });
  const bind = (name) => {
    const property = typeof values[name] === "boolean" ? "checked" : "value";
    return {
      [property]: values[name] ?? "",
      oninput: (event) => set({ [name]: event.target[property] }),
    };
  };
  return { values, set, bind };
}

export function keepDraft(draft, values) {
  remember(`draft-${draft}`, JSON.stringify(values));
}

export function field(label, control, hint) {
  return h("label.field", h("span", label, hint && h("span.quiet", ` · ${hint}`)), control);
}

export function textArea(properties) {
  return h("textarea", { rows: 2, dir: "auto", ...properties });
}

export function checkbox(label, properties) {
  return h("label.tick", h("input", { type: "checkbox", ...properties }), label);
}

/** `options` are values, or `[value, text]`. */
export function select(options, properties = {}) {
  const pairs = options.map((option) => (Array.isArray(option) ? option : [option, option]));
  return h(
    "select",
    properties,
    pairs.map(([value, text]) => h("option", { value }, text)),
  );
}

/** `options` are `[value, text]`. */
export function radios(name, options, { value: chosen, ...properties }) {
  const radio = ([value, text]) =>
    h(
      "label.tick",
      h("input", { type: "radio", name, value, checked: value === chosen, ...properties }),
      text,
    );
  return h("div.choices", { role: "radiogroup", ariaLabel: name }, options.map(radio));
}

export function linesOf(text) {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** What is not a number stays as it was typed, to be refused by name rather than dropped. */
export function numberIn(text) {
  return text.trim() && Number.isFinite(Number(text)) ? Number(text) : text;
}

export function filledIn(fields) {
  const isGiven = ([, value]) => value != null && value !== "";
  return Object.fromEntries(Object.entries(fields).filter(isGiven));
}
