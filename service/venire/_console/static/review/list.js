// The calibrations, each with the length of its review queue.

import { noCalibrations } from "../calibrations/list.js";
import { h, link } from "../dom.js";
import { count } from "../format.js";
import { table } from "../parts/layout.js";

export async function queuesView({ api, query }) {
  const { calibrations, next } = await api.get(["calibrations"], { after: query.get("after") });
  if (calibrations.length === 0)
    return noCalibrations(
      "Review turns a calibration's abstentions, and a random sample, into labels.",
    );
  const withQueue = async (calibration) => ({
    ...calibration,
    queue: await api.get(["calibrations", calibration.name, "review"], { limit: 1 }),
  });
  return [
    table("Review queues", await Promise.all(calibrations.map(withQueue)), [
      ["Calibration", ({ name }) => link(["review", name], name)],
      ["Task", ({ scope }) => scope.task],
      ["Labels", ({ labels }) => count(labels), "figure"],
      [
        "Waiting",
        ({ queue }) => (queue.enabled ? count(queue.waiting) : "Review is off"),
        "figure",
      ],
    ]),
    next && h("p", link(["review"], "More", { after: next })),
  ];
}
