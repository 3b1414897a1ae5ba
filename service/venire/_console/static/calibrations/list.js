// The calibrations, by name.

import { h, link } from "../dom.js";
import { count, lookUp, words } from "../format.js";
import { curl } from "../parts/commands.js";
import { empty, table } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { mark } from "../parts/outcome.js";
import { driftMark } from "./drift.js";

export function calibrationsView({ api, signal, query }) {
  const draw = ({ calibrations, next }) =>
    calibrations.length > 0
      ? [list(calibrations), next && h("p", link(["calibrations"], "More", { after: next }))]
      : noCalibrations(
          "Labels teach the panel how far to trust each judge, and let a request bound its error.",
        );
  return live(signal, {
    load: () => api.get(["calibrations"], { after: query.get("after") }),
    draw,
    seconds: 5,
  });
}

export function noCalibrations(why) {
  const create = curl(`-X PUT -d '{"task": "check"}'`, "calibrations", "support");
  return empty(
    "No calibrations yet",
    `${why} Create one, send labels, and fit it:`,
    `${create}\n${labelAndFit("support")}`,
  );
}

export function labelAndFit(name) {
  const labels = curl("--data-binary @labels.jsonl", "calibrations", name, "labels");
  return `${labels}\n${curl("-X POST", "calibrations", name, "fit")}`;
}

export function stateMark({ state }) {
  return mark(
    lookUp({ ready: "healthy", failed: "failed", stale: "failed" }, state) ?? "pending",
    words(state),
  );
}

function list(calibrations) {
  return table("Calibrations", calibrations, [
    ["Calibration", ({ name }) => link(["calibrations", name], name)],
    ["Task", ({ scope }) => scope.task],
    ["Panel", ({ scope }) => scope.panel],
    ["State", stateMark],
    ["Drift", driftMark],
    ["Version", ({ version }) => count(version), "figure"],
    ["Labels", ({ labels }) => count(labels), "figure"],
  ]);
}
