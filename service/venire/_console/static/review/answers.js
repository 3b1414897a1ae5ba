// The ways to answer one item, and the key for each.

import { h } from "../dom.js";
import { number, span } from "../format.js";
import { field } from "../parts/layout.js";
import { verdictText } from "../try/verdict.js";
import { DEFAULT_SCALE } from "./item.js";

const SKIP = "s";

/** Each button's key stands in its `aria-keyshortcuts`, where `pressByKey` finds it. */
export function answers({ request, choices }, { answer, skip, discard }) {
  const keys = choices && keysFor(choices);
  const choose = (label, place) =>
    keyed(keys[place], verdictText(label, request.task), () => answer(label));
  return h(
    "div.row.answers",
    choices ? choices.map(choose) : scoreEntry(request.scale ?? DEFAULT_SCALE, answer),
    keyed(SKIP, "Skip", skip),
    // The second click of a double click would land on the next item.
    h("button", { onclick: (event) => event.detail < 2 && discard() }, "Discard"),
  );
}

export function pressByKey(container, event) {
  // An answer cannot be taken back, so a held key, or one meant for the browser, gives none.
  const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  if (!isPlain || document.querySelector("dialog[open]")) return;
  const button = [...container.querySelectorAll("button")].find(
    (each) => each.ariaKeyShortcuts === event.key.toLowerCase(),
  );
  if (!button) return;
  event.preventDefault();
  button.click();
}

// First letters where they tell the choices apart, and else digits.
function keysFor(choices) {
  const letters = choices.map((choice) => choice.charAt(0).toLowerCase());
  const areDistinct = new Set([...letters, SKIP]).size > letters.length;
  if (areDistinct && letters.every((letter) => /[a-z\d]/.test(letter))) return letters;
  return choices.map((_, place) => (place < 9 ? String(place + 1) : null));
}

function keyed(key, text, onclick) {
  return h(
    "button",
    { onclick, ariaKeyShortcuts: key },
    key && h("kbd", { ariaHidden: "true" }, key.toUpperCase()),
    text,
  );
}

function scoreEntry(scale, answer) {
  const input = h("input", {
    type: "number",
    step: "any",
    required: true,
    min: Math.min(...scale),
    max: Math.max(...scale),
  });
  const onsubmit = (event) => {
    event.preventDefault();
    answer(input.valueAsNumber);
  };
  return h(
    "form.row",
    { onsubmit },
    field(`Score, from ${span(scale, number)}`, input),
    h("button", h("kbd", { ariaHidden: "true" }, "Enter"), "Label"),
  );
}
