// The question that a calibration answers, and how it is to be fitted.

import { api, ProblemError } from "../api.js";
import { h } from "../dom.js";
import { DEFAULT_SCALE, TASKS } from "../evaluation/verdict.js";
import { checkbox, field, filledIn, linesOf, numberIn, select, useForm } from "../parts/forms.js";
import { folded } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { useAction } from "../parts/requests.js";
import { Standard } from "../upload/question.js";

// What `venire label` gives a new calibration too. A test keeps the two alike.
const BEST = { task: "check", target_error: 0.1, early_stop: true, ties: "either" };
const SEATINGS = [
  ["chosen", "The fit picks them"],
  ["rotating", "They take turns"],
  ["escalating", "Two take turns, and the rest are asked when in doubt"],
];
const CALIBRATED_TASKS = Object.entries(TASKS).filter(([task]) => task !== "rank");

const isTwoSided = (task) => ["check", "compare"].includes(task);

/** Changes a `calibration`, or makes one that starts `like` some scope. `onsaved` gets its name. */
export function ScopeForm({ calibration, like = {}, onsaved }) {
  const form = useForm(valuesOf(calibration?.scope ?? { ...BEST, ...filledIn(like) }));
  const { values, bind } = form;
  const { run, isBusy, error, result } = useAction(async () => {
    const name = calibration?.name ?? values.name.trim().replace(/\s+/g, "-");
    if (!calibration) await refuseIfTaken(name);
    const json = { ...calibration?.scope, ...scopeOf(values) };
    await api.put(["calibrations", name], { json, query: { keep_labels: values.keep_labels } });
    onsaved(name);
    return values;
  });
  const isReworded = calibration && values.criteria.trim() !== (calibration.scope.criteria ?? "");
  const target = {
    type: "number",
    placeholder: "None: I start each fit myself",
    min: 0.1,
    max: 50,
    step: "any",
    ...bind("target"),
  };
  const seatings = isTwoSided(values.task) ? SEATINGS : SEATINGS.slice(0, 2);
  return h(
    "form.form",
    { onsubmit: run },
    !calibration &&
      field(
        "Name",
        h("input", { required: true, placeholder: "support-replies", ...bind("name") }),
      ),
    field("Task", select(CALIBRATED_TASKS, bind("task"))),
    h(Standard, { form }),
    isReworded &&
      calibration.labels > 0 &&
      checkbox("Keep the labels: they hold under the new wording too", bind("keep_labels")),
    field("Target error, in %", h("input", target), "how often it may differ from you"),
    folded(
      "How the judges are asked",
      field("Who sits", select(seatings, bind("seating"))),
      isTwoSided(values.task) &&
        checkbox(
          "Stop asking once the verdict is sure enough, which saves calls",
          bind("early_stop"),
        ),
      values.task === "compare" &&
        checkbox("Where I call a pair a tie, either verdict is right", bind("either")),
    ),
    h("p", h("button.primary", { "aria-busy": isBusy }, calibration ? "Save" : "Create")),
    error && failure(error),
    h("p.quiet", { role: "status" }, result === values && "Saved. It applies from the next fit."),
  );
}

function valuesOf({ task, criteria, rubric, panel, labels, scale, target_error, ...rest }) {
  const [worst, best] = (scale ?? DEFAULT_SCALE).map(String);
  return {
    name: "",
    task: task === "rank" ? "compare" : task,
    criteria: criteria ?? "",
    rubric: rubric ?? "",
    panel: panel === "default" ? "" : panel,
    labels: labels?.join("\n") ?? "",
    worst,
    best,
    target: target_error ? String(Number((target_error * 100).toPrecision(12))) : "",
    seating: rest.seating ?? "chosen",
    early_stop: rest.early_stop,
    either: rest.ties === "either",
    keep_labels: false,
  };
}

function scopeOf({ task, criteria, rubric, panel, labels, worst, best, target, seating, ...rest }) {
  return {
    task,
    criteria: criteria.trim() || null,
    rubric: rubric || null,
    panel: panel || "default",
    labels: task === "classify" ? linesOf(labels) : null,
    scale: task === "score" ? [worst, best].map(numberIn) : null,
    target_error: target ? Number((target / 100).toPrecision(12)) : null,
    seating: seating === "escalating" && !isTwoSided(task) ? "chosen" : seating,
    early_stop: rest.early_stop && isTwoSided(task),
    ties: rest.either && task === "compare" ? "either" : "strict",
  };
}

// The same request that makes a calibration would change one that exists.
async function refuseIfTaken(name) {
  const existing = await api.get(["calibrations", name]).catch((error) => {
    if (error.problem?.code !== "not_found") throw error;
  });
  const detail = `There is a calibration named “${name}” already. Choose another name.`;
  if (existing) throw new ProblemError({ code: "name_taken", detail });
}
