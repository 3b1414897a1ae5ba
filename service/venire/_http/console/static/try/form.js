// The common fields of a request. Only what is filled in is sent, so the defaults are the service's.

import { h } from "../dom.js";
import { candidateName, DEFAULT_SCALE, TASKS } from "../evaluation/verdict.js";
import { words } from "../format.js";
import {
  checkbox,
  field,
  filledIn,
  keepDraft,
  linesOf,
  numberIn,
  radios,
  select,
  textArea,
} from "../parts/forms.js";
import { folded } from "../parts/layout.js";
import { useCatalog } from "../upload/question.js";

const [FEWEST_RANKED, MOST_RANKED] = [3, 8];
const TEXTS = ["input", "criteria", "rubric", "reference", "context", "persona", "calibration"];

export const EXAMPLE = {
  task: "compare",
  claims: false,
  input: "What is 17 × 3?",
  criteria: "The answer is correct.",
  output0: "17 × 3 is 51.",
  output1: "17 × 3 is 41.",
  output2: "About 50.",
  ranked: FEWEST_RANKED,
  worst: "1",
  best: "5",
  labels: "right\nwrong",
};

// A candidate that the task has no place for keeps its text.
function places({ task, ranked }) {
  return [...Array({ compare: 2, rank: ranked }[task] ?? 1).keys()];
}

export function requestOf(values) {
  const { task, panel, labels, worst, best } = values;
  const numbers = (...names) => names.map((name) => [name, numberIn(values[name] ?? "")]);
  const candidate = (place) => ({
    output: values[`output${place}`] ?? "",
    author: values[`author${place}`] || undefined,
  });
  return filledIn({
    task,
    ...Object.fromEntries(TEXTS.map((name) => [name, values[name]])),
    candidates: places(values).map(candidate),
    panel,
    ...(task === "score" && {
      scale: [worst, best].map(numberIn),
      ...Object.fromEntries(numbers("pass_mark")),
    }),
    ...(task === "check" && values.claims === true && { claims: true }),
    ...(task === "classify" && { labels: linesOf(labels) }),
    ...Object.fromEntries(numbers("min_confidence", "max_error", "max_false_pass")),
  });
}

/** Puts a calibration's request in the form, in place of the draft. */
export function draftRequest({ candidates, ...request }, { task, labels, scale }) {
  const [worst, best] = scale ?? DEFAULT_SCALE;
  const fields = { input: "", criteria: "", task, worst, best, ...request };
  keepDraft("try", {
    ...Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, String(value)])),
    ...Object.fromEntries(candidates.map(({ output }, place) => [`output${place}`, output])),
    ...(labels && { labels: labels.join("\n") }),
  });
}

export function RequestFields({ form }) {
  const { values, bind } = form;
  const { data: catalog } = useCatalog();
  const text = (label, name, hint) => field(label, textArea(bind(name)), hint);
  const numeric = (label, name, placeholder) =>
    field(label, h("input", { inputMode: "decimal", placeholder, ...bind(name) }));
  const tasks = Object.keys(TASKS).map((task) => [task, words(task)]);
  return [
    radios("Task", tasks, bind("task")),
    text("Input", "input"),
    candidates(form),
    text("Criteria", "criteria"),
    values.task === "score" &&
      h(
        "div.fields.narrow",
        numeric("Worst score", "worst"),
        numeric("Best score", "best"),
        numeric("Pass mark", "pass_mark"),
      ),
    values.task === "classify" && text("Categories", "labels", "one on each line"),
    folded(
      values.calibration
        ? `More fields, with the calibration ${values.calibration}`
        : "More fields",
      catalog && field("Rubric", select(catalog.rubrics, bind("rubric")), "the criteria add to it"),
      text("Reference", "reference", "a gold answer"),
      text("Context", "context", "a source passage"),
      values.task === "check" && checkbox("Check each sentence against it", bind("claims")),
      text("Persona", "persona", "who the output is for"),
      h(
        "div.fields",
        catalog && field("Panel", select(catalog.panels, bind("panel"))),
        numeric("Minimum confidence", "min_confidence", "0.7"),
        field("Calibration", h("input", bind("calibration"))),
        numeric("Maximum error", "max_error", "such as 0.05"),
        values.task === "check" && numeric("Maximum false passes", "max_false_pass", "such as 0.1"),
      ),
    ),
  ];
}

function candidates({ values, bind, set }) {
  const { task, ranked } = values;
  const one = (place) => [
    field(candidateName(place, task), textArea(bind(`output${place}`))),
    h("input.aside", {
      ariaLabel: `Author of ${candidateName(place, task)}`,
      placeholder: "The model that wrote it (optional)",
      ...bind(`author${place}`),
    }),
  ];
  const resize = (text, by) => {
    const size = Math.min(MOST_RANKED, Math.max(FEWEST_RANKED, ranked + by));
    return h("button", { type: "button", onclick: () => set({ ranked: size }) }, text);
  };
  return [
    places(values).map(one),
    task === "rank" && h("div.row", resize("One more", 1), resize("One fewer", -1)),
  ];
}
