// The common fields of a request. Only what is filled in is sent, so the defaults are the service's.

import { h } from "../dom.js";
import { words } from "../format.js";
import { field, folded, select } from "../parts/layout.js";
import { candidateFields } from "./candidates.js";

const TASKS = ["check", "score", "compare", "classify", "rank"];
const EXAMPLE = {
  task: "compare",
  input: "What is 17 × 3?",
  criteria: "The answer is correct.",
  outputs: ["17 × 3 is 51.", "17 × 3 is 41.", "About 50."],
};

const text = (value = "") => h("textarea", { rows: 2, value, dir: "auto" });
const numeric = (value = "") => h("input", { inputMode: "decimal", value });
// What is not a number goes as it was typed, to be refused by name rather than dropped.
const numberIn = ({ value }) =>
  value.trim() && Number.isFinite(Number(value)) ? Number(value) : value;
const namesOf = (things) => [...new Set(things.map(({ name }) => name))];

export function requestForm({ panels, rubrics }) {
  const tasks = TASKS.map((value) =>
    h("input", { type: "radio", name: "task", value, checked: value === EXAMPLE.task }),
  );
  const task = () => tasks.find((radio) => radio.checked).value;
  const candidates = candidateFields(EXAMPLE.outputs);
  const texts = {
    input: text(EXAMPLE.input),
    criteria: text(EXAMPLE.criteria),
    rubric: select([["", "None"], ...namesOf(rubrics)]),
    reference: text(),
    context: text(),
    persona: text(),
    calibration: h("input"),
    panel: select([["", "The default"], ...namesOf(panels).filter((name) => name !== "default")]),
  };
  const numbers = { min_confidence: numeric(), max_error: numeric() };
  const [worst, best, passMark, labels] = [
    numeric("1"),
    numeric("5"),
    numeric(),
    text("right\nwrong"),
  ];
  const forScore = h(
    "div.row.narrow",
    field("Worst score", worst),
    field("Best score", best),
    field("Pass mark", passMark),
  );
  const forClassify = field("Labels", labels, "one on each line");

  function arrange() {
    forScore.hidden = task() !== "score";
    forClassify.hidden = task() !== "classify";
    candidates.arrange(task());
  }

  function request() {
    const fields = {
      task: task(),
      ...valuesOf(texts, (control) => control.value),
      candidates: candidates.values(),
      ...(!forScore.hidden && {
        scale: [worst, best].map(numberIn),
        pass_mark: numberIn(passMark),
      }),
      ...(!forClassify.hidden && {
        labels: labels.value
          .split("\n")
          .map((label) => label.trim())
          .filter(Boolean),
      }),
      ...valuesOf(numbers, numberIn),
    };
    return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
  }

  const element = h(
    "div",
    h(
      "div.choices",
      { role: "radiogroup", ariaLabel: "Task", onchange: arrange },
      tasks.map((radio) => h("label", radio, words(radio.value))),
    ),
    field("Input", texts.input),
    candidates.elements,
    field("Criteria", texts.criteria),
    forScore,
    forClassify,
    folded(
      "More fields",
      field("Rubric", texts.rubric, "which the criteria add to"),
      field("Reference", texts.reference, "a gold answer"),
      field("Context", texts.context, "a source passage"),
      field("Persona", texts.persona, "who the output is for"),
      h(
        "div.row",
        field("Panel", texts.panel),
        field("Minimum confidence", numbers.min_confidence),
      ),
      h(
        "div.row",
        field("Calibration", texts.calibration),
        field("Maximum error", numbers.max_error),
      ),
    ),
  );
  arrange();
  return { element, request };
}

function valuesOf(controls, read) {
  return Object.fromEntries(
    Object.entries(controls).map(([name, control]) => [name, read(control)]),
  );
}
