// The ways to answer one item, and the key for each.

import { h, useLayoutEffect, useRef, useState } from "../dom.js";
import { DEFAULT_SCALE, verdictText } from "../evaluation/verdict.js";
import { number, span } from "../format.js";
import { field } from "../parts/forms.js";
import { caution } from "../parts/layout.js";
import { passesOver } from "./session.js";

const KEYS = { skip: "s", discard: "d", undo: "u", note: "n" };
const WARNINGS = {
  skip: "If you skip one more, your answers stop counting toward the guarantee until you answer a skipped item. Press Skip again to do so.",
  discard: "This erases the item, and cannot be undone. Press Discard again to do so.",
  lastDiscard:
    "This erases the item, and your next answers will not count toward the guarantee. Press Discard again to do so.",
};

export function Answers({ session, item, reveal }) {
  const { request, choices, given } = item;
  const [note, setNote] = useState(given?.note);
  const [warning, setWarning] = useState();
  const answer = (label) => session.answer(label, { note: note?.trim() || undefined, reveal });
  const isLast = session.skipsLeft === 0 && passesOver(item);
  const setAside = (action, first) => () =>
    first && warning !== first ? setWarning(first) : session.setAside(action);

  const keys = choices && keysFor(choices);
  const choose = (label, place) =>
    keyed(keys[place], h("bdi", verdictText(label, request.task)), () => answer(label), {
      className: "choice",
      "aria-pressed": given && label === given.label,
    });
  const noteField = useRef();
  const isNoting = note != null;
  useLayoutEffect(() => {
    if (note === "") noteField.current.focus();
  }, [isNoting]);
  const onkeydown = ({ key, target }) => ["Enter", "Escape"].includes(key) && target.blur();
  const oninput = ({ target }) => setNote(target.value);

  return h(
    "div.answers",
    warning && h("div", { role: "alert" }, caution(WARNINGS[warning])),
    isNoting &&
      field(
        "Note",
        h("input", { ref: noteField, value: note, maxLength: 10000, oninput, onkeydown }),
        "kept with your answer. Enter leaves this field",
      ),
    h(
      "div.row",
      choices ? choices.map(choose) : h(ScoreEntry, { request, given, answer }),
      h(
        "div.row.aside",
        keyed(KEYS.note, "Note", () => (isNoting ? noteField.current.focus() : setNote(""))),
        undoButton(session),
        !given && [
          keyed(KEYS.skip, "Skip", setAside("skip", isLast && "skip")),
          keyed(KEYS.discard, "Discard", setAside("discard", isLast ? "lastDiscard" : "discard")),
        ],
      ),
    ),
  );
}

export function undoButton(session) {
  return keyed(KEYS.undo, "Undo", () => session.undo(), { disabled: session.past.length === 0 });
}

/** Each button's key stands in its `aria-keyshortcuts`. */
export function pressByKey(event) {
  // A held key would answer items that nobody has read.
  const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  const isTyping = event.target.matches(
    "textarea, select, input:not([type=number], [type=checkbox])",
  );
  if (!isPlain || isTyping || document.querySelector("dialog[open]")) return;
  const button = [...document.querySelectorAll("main button")].find(
    (each) => each.ariaKeyShortcuts === event.key.toLowerCase(),
  );
  if (!button) return;
  event.preventDefault();
  button.click();
}

// First letters where they tell the choices apart, and else digits.
function keysFor(choices) {
  const letters = choices.map((choice) => choice.charAt(0).toLowerCase());
  const all = [...letters, ...Object.values(KEYS)];
  const areDistinct = new Set(all).size === all.length;
  if (areDistinct && letters.every((letter) => /[a-z\d]/.test(letter))) return letters;
  return choices.map((_, place) => (place < 9 ? String(place + 1) : null));
}

function keyed(key, text, press, properties) {
  // The second click of a double click would land on the next item.
  const onclick = (event) => event.detail < 2 && press();
  return h(
    "button",
    { type: "button", onclick, ariaKeyShortcuts: key, ...properties },
    key && h("kbd", { ariaHidden: "true" }, key.toUpperCase()),
    text,
  );
}

export function ScoreEntry({ request, given, answer, takesFocus = true }) {
  const scale = request.scale ?? DEFAULT_SCALE;
  const ref = useRef();
  useLayoutEffect(() => {
    if (takesFocus) ref.current.focus({ preventScroll: true });
    if (takesFocus) ref.current.select();
  }, []);
  const input = h("input", {
    ref,
    type: "number",
    step: "any",
    required: true,
    min: Math.min(...scale),
    max: Math.max(...scale),
    defaultValue: given?.label,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    answer(ref.current.valueAsNumber);
  };
  return h(
    "form.row",
    { onsubmit },
    field(`Score, from ${span(scale, number)}`, input),
    h("button.choice", h("kbd", { ariaHidden: "true" }, "Enter"), "Label"),
  );
}
