// The common fields of a request. It sends only what is filled in, so the defaults stay the service's.

import { h } from "../dom.js";
import { words } from "../format.js";
import { field, folded, select } from "../parts/layout.js";

const TASKS = ["check", "score", "compare"];
const EXAMPLE = {
  input: "What is 17 × 3?",
  criteria: "The answer is correct.",
  outputs: ["17 × 3 is 51.", "17 × 3 is 41."],
};

const text = (value = "") => h("textarea", { rows: 2, value, dir: "auto" });
const line = (placeholder = "") => h("input", { placeholder });
const numeric = (value = "") => h("input", { inputMode: "decimal", value });
// What is not a number goes as it was typed, to be refused by name rather than dropped.
const numberIn = ({ value }) => (value.trim() && Number.isFinite(Number(value)) ? Number(value) : value);

export function requestForm({ panels }) {
  const tasks = TASKS.map((value) => h("input", { type: "radio", name: "task", value, checked: value === "compare" }));
  const task = () => tasks.find((radio) => radio.checked).value;
  const candidates = EXAMPLE.outputs.map(candidate);
  const texts = {
    input: text(EXAMPLE.input),
    criteria: text(EXAMPLE.criteria),
    reference: text(),
    context: text(),
    persona: text(),
    calibration: line(),
    panel: select([["", "The default"], ...panels.map(({ name }) => name).filter((name) => name !== "default")]),
  };
  const numbers = { min_confidence: numeric(), max_error: numeric() };
  const scale = [numeric("1"), numeric("5")];
  const scaleRow = h("div.row", field("Worst score", scale[0]), field("Best score", scale[1]));
  const shown = () => candidates.slice(0, task() === "compare" ? 2 : 1);

  function arrange() {
    scaleRow.hidden = task() !== "score";
    candidates.forEach((each) => each.show(task(), shown().includes(each)));
  }

  function request() {
    return filled({
      task: task(),
      ...valuesOf(texts, (control) => control.value),
      candidates: shown().map((each) => each.value()),
      scale: scaleRow.hidden ? "" : scale.map(numberIn),
      ...valuesOf(numbers, numberIn),
    });
  }

  const element = h(
    "div",
    h("div.choices", { role: "radiogroup", ariaLabel: "Task", onchange: arrange }, tasks.map((radio) => h("label", radio, words(radio.value)))),
    field("Input", texts.input),
    candidates.map((each) => each.element),
    field("Criteria", texts.criteria),
    scaleRow,
    folded(
      "More fields",
      field("Reference", texts.reference, "a gold answer"),
      field("Context", texts.context, "a source passage"),
      field("Persona", texts.persona, "who the output is for"),
      h("div.row", field("Panel", texts.panel), field("Minimum confidence", numbers.min_confidence)),
      h("div.row", field("Calibration", texts.calibration), field("Maximum error", numbers.max_error)),
    ),
  );
  arrange();
  return { element, request };
}

function candidate(example, place) {
  const [output, author, name] = [text(example), line("Its author, such as gpt-6-luna (optional)"), h("span")];
  author.className = "aside";
  const element = h("div", field(name, output), author);
  return {
    element,
    show(task, isShown) {
      element.hidden = !isShown;
      name.textContent = task === "compare" ? `Candidate ${"AB"[place]}` : "Candidate";
      author.ariaLabel = `Author of ${name.textContent}`;
    },
    value: () => ({ output: output.value, ...filled({ author: author.value }) }),
  };
}

function valuesOf(controls, read) {
  return Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, read(control)]));
}

function filled(fields) {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
}
