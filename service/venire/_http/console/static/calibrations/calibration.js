// One calibration: its state, and then its promise, labels, versions, figures, drift or settings.

import { go, link } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { taskText } from "../evaluation/verdict.js";
import { count, spending } from "../format.js";
import { caution, facts, heading, note, notes, prose, section, tabs } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { ActionButton, loaded, useLoad } from "../parts/requests.js";
import { disputes } from "../review/disputes.js";
import { agreementText, targetProgress } from "../review/progress.js";
import { alarms, driftMark, driftSection } from "./drift.js";
import { fitReport, offers } from "./fit.js";
import { Labels } from "./labels.js";
import { promise } from "./promise.js";
import { ScopeForm } from "./scope.js";
import { isVoid, stateMark } from "./state.js";
import { Versions } from "./versions.js";

export function Calibration({ name, query }) {
  const state = useLoad(() => api.get(["calibrations", name]), [], { seconds: 2 });
  return [
    heading(name, { parent: [["calibrations"], "Calibrations"] }),
    loaded(state, (calibration) => draw({ calibration, query, reload: state.reload })),
  ];
}

function draw(properties) {
  const { calibration, query, reload } = properties;
  const { name, state, scope, drift, stale, error, mounted, labels, staged } = calibration;
  const report = !calibration.provisional && calibration.report;
  const parts = [
    ["promise", "Promise", Overview],
    !mounted && ["labels", "Add labels", Labels],
    ["versions", "Fit and versions", Versions],
    report && ["figures", "Figures", Figures],
    report && ["drift", "Drift", Drift],
    !mounted && ["settings", "Settings", Settings],
  ].filter(Boolean);
  const [tab, , part] = parts.find(([each]) => each === query.tab) ?? parts[0];
  return [
    facts(
      ["State", stateMark(calibration)],
      report && !drift.alert && ["Drift", driftMark(drift)],
      calibration.version != null && ["Version", calibration.version],
      staged != null && [
        "Not yet in use",
        link(["calibrations", name], `Version ${staged}`, { tab: "versions" }),
      ],
      !mounted && ["Labels", [count(labels), " · ", link(["review", name], "label more")]],
      ["Task", taskText(scope.task)],
      ["Panel", scope.panel],
      scope.rubric && ["Rubric", scope.rubric],
      scope.criteria && ["Criteria", h("bdi", scope.criteria)],
    ),
    state === "fitting" && calibration.fit && progress(calibration, reload),
    error && failure({ problem: error }, "The latest fit failed. "),
    stale && caution(h("strong", "Out of date, so it promises nothing. "), prose(stale)),
    alarms(drift),
    notes(calibration.warnings),
    tabs(tab, parts),
    h("div", h(part, properties)),
  ];
}

function progress({ name, fit: { labels, judged, usage, waiting } }, reload) {
  const cancel = () => api.post(["calibrations", name, "fit", "cancel"]).then(reload);
  return [
    h("progress", { max: labels || 1, value: judged, ariaLabel: "Labels judged" }),
    h("p.quiet", `Judged ${count(judged)} of ${count(labels)} labels: ${spending(usage)}.`),
    waiting && note(h("strong", "Waiting. "), prose(waiting)),
    h("div.row", h(ActionButton, { work: cancel }, "Cancel the fit")),
  ];
}

function Overview({ calibration, query }) {
  const { name, report, provisional, target, mounted } = calibration;
  const readQueue = async () =>
    mounted ? null : api.get(["calibrations", name, "review"], { limit: 1 });
  const queue = useLoad(readQueue, []).data;
  return [
    promise(calibration),
    queue?.agreement && note(agreementText(queue.agreement)),
    target &&
      target.state !== "certified" &&
      section("Toward the target", targetProgress(calibration, queue?.waiting)),
    report &&
      !provisional && [
        section("What each bound costs", offers(report, isVoid(calibration))),
        report.advice.length > 0 && section("Advice", notes(report.advice)),
        !mounted && disputes(name, query),
      ],
  ];
}

function Figures({ calibration }) {
  return fitReport(calibration.report);
}

function Drift({ calibration }) {
  return driftSection(calibration.drift);
}

function Settings({ calibration, reload }) {
  const { name } = calibration;
  const erase = () => api.delete(["calibrations", name]).then(() => go(["calibrations"]));
  const confirm = `Erase ${name}, with all its labels and versions? This cannot be undone.`;
  return [
    h(ScopeForm, { calibration, onsaved: reload }),
    h("section", h(ActionButton, { work: erase, confirm }, "Delete this calibration")),
  ];
}
