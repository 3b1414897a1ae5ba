// The calibrations, by name, and the form for a new one.

import { go, link } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { taskText } from "../evaluation/verdict.js";
import { count } from "../format.js";
import { heading, section, table } from "../parts/layout.js";
import { loaded, useLoad } from "../parts/requests.js";
import { ScopeForm } from "./scope.js";
import { stateMark } from "./state.js";

export function Calibrations({ query: { after } }) {
  const state = useLoad(() => api.get(["calibrations"], { after }), [after], { seconds: 5 });
  const onsaved = (name) => go(["calibrations", name], { tab: "labels" });
  return [
    heading("Calibrations"),
    h("p.lead", "Your labels teach the panel whom to trust, and put a bound on its errors."),
    loaded(state, list),
    section("New calibration", h(ScopeForm, { onsaved })),
  ];
}

function list({ calibrations, next }) {
  return [
    calibrations.length > 0 &&
      table("Calibrations", calibrations, [
        ["Calibration", ({ name }) => link(["calibrations", name], name)],
        ["Task", ({ scope }) => taskText(scope.task)],
        ["Panel", ({ scope }) => scope.panel],
        ["State", stateMark],
        ["Version", ({ version }) => count(version), "figure"],
        ["Labels", ({ labels }) => count(labels), "figure"],
      ]),
    next && h("p", link(["calibrations"], "More", { after: next })),
  ];
}
