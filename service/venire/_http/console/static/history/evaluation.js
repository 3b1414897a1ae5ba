// One stored evaluation, and the form that gives it its right answer.

import { go, link } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { drawResult } from "../evaluation/result.js";
import { DEFAULT_SCALE, verdictText } from "../evaluation/verdict.js";
import { asText, lookUp, moment, number, span } from "../format.js";
import { field, filledIn, radios, select, textArea, useForm } from "../parts/forms.js";
import { facts, heading, note, section } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { ActionButton, loaded, useAction, useLoad } from "../parts/requests.js";

const CHOICES = { check: ["pass", "fail"], compare: ["a", "b", "tie"] };

export function StoredEvaluation({ name: id }) {
  const path = ["evaluations", id];
  const isSettled = ({ state }) => state === "done";
  const state = useLoad(() => api.get(path), [], { seconds: 1.5, isSettled });
  const erase = () => api.delete(path).then(() => go(["history"]));
  const confirm = "Erase this evaluation from history?";
  return [
    heading("Evaluation", {
      parent: [["history"], "History"],
      aside: state.data && h(ActionButton, { work: erase, confirm }, "Delete"),
    }),
    loaded(state, (stored) => [
      about(stored),
      drawResult(stored, section("Your label", h(LabelForm, { stored, reload: state.reload }))),
    ]),
  ];
}

function about({ created_at, request: { monitor, calibration, metadata = {} }, batch }) {
  const row = batch && { tab: "rows", row: batch.line };
  return facts(
    ["When", moment(created_at)],
    monitor && ["Monitor", link(["history"], monitor, { monitor })],
    batch && ["In a batch", link(["batches", batch.id], `Line ${batch.line}`, row)],
    calibration && ["Calibration", calibration],
    ...Object.entries(metadata).map(([key, value]) => [key, h("span.excerpt", asText(value))]),
  );
}

function LabelForm({ stored: { id, request, label: given }, reload }) {
  const { task, candidates, scale = DEFAULT_SCALE } = request;
  const { values, bind } = useForm({
    label: String(given?.label ?? ""),
    note: given?.note ?? "",
    reviewer: given?.reviewer ?? "",
    calibration: given?.calibration ?? "",
  });
  const list = useLoad(() => api.get(["calibrations"], { limit: 100 }), []).data;
  const { run, isBusy, error } = useAction(async () => {
    const label = task === "score" ? Number(values.label) : values.label;
    await api.put(["evaluations", id, "label"], { json: { ...filledIn(values), label } });
    reload();
  });
  const choices = task === "classify" ? request.labels : lookUp(CHOICES, task);
  if (!choices && !(task === "score" && candidates.length === 1)) {
    return h("p.quiet", "A ranking, or a score of several answers, cannot be labelled here.");
  }
  const [min, max] = scale ?? DEFAULT_SCALE;
  const score = { type: "number", step: "any", required: true, min, max, ...bind("label") };
  const options = choices?.map((choice) => [choice, verdictText(choice, task)]);
  const fitting = list?.calibrations.filter((each) => !each.mounted && each.scope.task === task);
  return h(
    "form",
    { onsubmit: run },
    options
      ? radios("The right answer", options, { ...bind("label"), required: true })
      : field(`Score, from ${span([min, max], number)}`, h("input", score)),
    field("Note", textArea(bind("note")), "optional"),
    h(
      "div.fields",
      field("Your name", h("input", bind("reviewer"))),
      fitting?.length > 0 &&
        field(
          "Add it to a calibration",
          select([["", "None"], ...fitting.map(({ name }) => name)], bind("calibration")),
        ),
    ),
    h("p", h("button.primary", { "aria-busy": isBusy }, "Save the label")),
    error && failure(error),
    h("div", { role: "status" }, given && saved(given, task)),
  );
}

function saved({ label, sampling, calibration, labelled_at }, task) {
  return note(
    h("strong", `Labelled “${verdictText(label, task)}” on ${moment(labelled_at)}. `),
    calibration && ["It is in ", link(["calibrations", calibration], calibration), " too. "],
    sampling === "random"
      ? "It was drawn at random, so it corrects the rate."
      : "A hand-picked label can train the judges, but corrects no rate and certifies nothing.",
  );
}
