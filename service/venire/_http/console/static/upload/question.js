// The question to ask of a file's rows. What a row says itself comes first.

import { api } from "../api.js";
import { h } from "../dom.js";
import { TASKS } from "../evaluation/verdict.js";
import { checkbox, field, linesOf, numberIn, select, textArea } from "../parts/forms.js";
import { useLoad } from "../parts/requests.js";

export const NO_QUESTION = {
  task: "",
  criteria: "",
  labels: "",
  worst: "1",
  best: "5",
  pass_mark: "",
  claims: false,
  rubric: "",
  panel: "",
  calibration: "",
  max_error: "",
};

/** As the query of an upload. A calibration supplies the question by itself. */
export function questionOf({ calibration, max_error, task, labels, worst, best, ...rest }) {
  const claims = (rest.claims && (calibration || mayCheck(task))) || "";
  if (calibration) return { calibration, claims, max_error: max_error && Number(max_error) / 100 };
  const { criteria, rubric, panel, pass_mark } = rest;
  return {
    task,
    criteria: criteria.trim(),
    claims,
    rubric,
    panel,
    ...(task === "classify" && { labels: JSON.stringify(linesOf(labels)) }),
    ...(task === "score" && { scale: JSON.stringify([worst, best].map(numberIn)), pass_mark }),
  };
}

export function Question({ form }) {
  const { values, bind } = form;
  const { data } = useLoad(() => api.get(["calibrations"], { limit: 100 }), []);
  const fitted = data?.calibrations.filter(({ version }) => version != null) ?? [];
  const calibrations = [["", "None"], ...fitted.map(({ name }) => name)];
  return h(
    "fieldset",
    h("legend", "The question"),
    !values.calibration && [
      field("Task", select([["", "As the file suggests"], ...Object.entries(TASKS)], bind("task"))),
      h(Standard, { form }),
      values.task === "score" && field("Pass mark", h("input", bind("pass_mark")), "optional"),
    ],
    (values.calibration || mayCheck(values.task)) &&
      checkbox("Check each sentence against its sources", bind("claims")),
    fitted.length > 0 &&
      h(
        "div.fields",
        field("Calibration", select(calibrations, bind("calibration"))),
        values.calibration &&
          field("Maximum error, in %", h("input", { type: "number", ...bind("max_error") })),
      ),
  );
}

function mayCheck(task) {
  return !task || task === "check";
}

/** What a task is judged by, and by whom. */
export function Standard({ form: { values, bind } }) {
  const { data } = useCatalog();
  const score = (label, name) => field(label, h("input", { inputMode: "decimal", ...bind(name) }));
  return [
    field("Criteria", textArea(bind("criteria")), "what makes an answer good"),
    values.task === "classify" && field("Categories", textArea(bind("labels")), "one on each line"),
    values.task === "score" &&
      h("div.fields", score("Worst score", "worst"), score("Best score", "best")),
    data &&
      h(
        "div.fields",
        field("Rubric", select(data.rubrics, bind("rubric"))),
        data.panels.length > 1 && field("Panel", select(data.panels, bind("panel"))),
      ),
  ];
}

/** Loads the rubrics and the panels, as options. */
export function useCatalog() {
  const namesOf = (things) => [...new Set(things.map(({ name }) => name))];
  return useLoad(async () => {
    const [{ rubrics }, { panels }] = await Promise.all([
      api.get(["rubrics"]),
      api.get(["panels"]),
    ]);
    return {
      rubrics: [["", "None"], ...namesOf(rubrics)],
      panels: [["", "The default"], ...namesOf(panels).filter((name) => name !== "default")],
    };
  }, []);
}
