// The calibrations, each with the length of its review queue.

import { go, link } from "../address.js";
import { api } from "../api.js";
import { ScopeForm } from "../calibrations/scope.js";
import { h } from "../dom.js";
import { taskText } from "../evaluation/verdict.js";
import { count } from "../format.js";
import { heading, section, table } from "../parts/layout.js";
import { loaded, useLoad } from "../parts/requests.js";

export function Queues({ query: { after } }) {
  const state = useLoad(async () => {
    const { calibrations, next } = await api.get(["calibrations"], { after });
    const withQueue = async (calibration) => ({
      ...calibration,
      queue: await api.get(["calibrations", calibration.name, "review"], { limit: 1 }),
    });
    const stored = calibrations.filter(({ mounted }) => !mounted);
    return { queues: await Promise.all(stored.map(withQueue)), next };
  }, [after]);
  return [
    heading("Labelling"),
    h(
      "p.lead",
      "Say what you would have answered. Venire tells you when it can bound the judges' errors.",
    ),
    loaded(state, list),
    section("Label something new", h(ScopeForm, { onsaved: (name) => go(["review", name]) })),
  ];
}

function list({ queues, next }) {
  return [
    queues.length > 0 &&
      table("Review queues", queues, [
        ["Calibration", ({ name }) => link(["review", name], name)],
        ["Task", ({ scope }) => taskText(scope.task)],
        ["Labels", ({ labels }) => count(labels), "figure"],
        ["Waiting", ({ queue }) => count(queue.waiting), "figure"],
      ]),
    next && h("p", link(["review"], "More", { after: next })),
  ];
}
