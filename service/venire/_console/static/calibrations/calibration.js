// One calibration: its state, the report of its fit, and how it has done since.

import { h, link } from "../dom.js";
import { count, spending } from "../format.js";
import { empty, facts, note, notes, prose } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { failure } from "../parts/outcome.js";
import { alarms, driftMark, driftSection } from "./drift.js";
import { fitReport } from "./fit.js";
import { labelAndFit, stateMark } from "./list.js";

export function calibrationView({ api, signal, name }) {
  return live(signal, { load: () => api.get(["calibrations", name]), draw, seconds: 3 });
}

function draw(calibration) {
  const { name, state, scope, report, drift, stale, error } = calibration;
  const advice = "Send evaluation requests, each with its label, and then fit:";
  return [
    facts(
      ["State", stateMark(calibration)],
      report && ["Drift", driftMark(calibration)],
      ["Version", count(calibration.version)],
      ["Labels", [count(calibration.labels), " · ", link(["review", name], "review")]],
      ["Task", scope.task],
      ["Panel", scope.panel],
      scope.rubric && ["Rubric", scope.rubric],
      scope.criteria && ["Criteria", h("bdi", scope.criteria)],
    ),
    state === "fitting" && calibration.fit && progress(calibration.fit),
    error && failure({ problem: error }, "The latest fit failed. "),
    stale && note(h("strong", "Stale, so it certifies nothing. "), prose(stale)),
    alarms(drift),
    notes(calibration.warnings),
    report
      ? [fitReport(report, { isVoid: Boolean(stale) || drift.withdrawn }), driftSection(drift)]
      : state !== "fitting" && empty("Not fitted yet", advice, labelAndFit(name)),
  ];
}

function progress({ labels, judged, usage, waiting }) {
  return [
    h("progress", { max: labels || 1, value: judged, ariaLabel: "Labels judged" }),
    h("p.quiet", `Judged ${count(judged)} of ${count(labels)} labels: ${spending(usage)}.`),
    waiting && note(h("strong", "Waiting. "), waiting),
  ];
}
