// Chooses the calibration that is to get some judged items, or makes one that asks what they asked.

import { amend } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { field, select } from "../parts/forms.js";
import { loaded, useLoad } from "../parts/requests.js";
import { ScopeForm } from "./scope.js";

/** `children` are shown once a `calibration` is chosen. `loadExamples` gives some of the items. */
export function Destination({ calibration = "", loadExamples, children }) {
  const list = useLoad(() => api.get(["calibrations"], { limit: 100 }), [calibration]).data;
  const names = list?.calibrations.filter(({ mounted }) => !mounted).map(({ name }) => name) ?? [];
  const oninput = ({ target }) => amend({ calibration: target.value });
  const options = [["", "A new one"], ...new Set([...names, calibration].filter(Boolean))];
  return h(
    "div.form",
    h(
      "p",
      "Label items yourself, in a random order and without seeing the verdicts. Your labels show how often the judges are wrong.",
    ),
    field("Calibration", select(options, { value: calibration, oninput })),
    calibration ? children : h(NewOne, { loadExamples }),
  );
}

function NewOne({ loadExamples }) {
  return loaded(useLoad(loadExamples, []), (examples) => {
    const { task, criteria, rubric, labels, scale, panel } =
      examples.find((example) => example.request)?.request ?? {};
    const like = { task, criteria, rubric, labels, scale, panel };
    return h(ScopeForm, { like, onsaved: (calibration) => amend({ calibration }) });
  });
}
