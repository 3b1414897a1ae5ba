// The two plots of a fit.

import { count, percent } from "../format.js";
import { table } from "../parts/layout.js";
import { plot } from "../parts/plot.js";

const shareColumn = (heading, key) => [heading, (row) => percent(row[key]), "figure"];

export function errorCurve({ curve }) {
  const rungs = curve.toSorted((one, other) => one.decided - other.decided);
  const values = (key) => rungs.map((rung) => rung[key]);
  // The bound on a handful of labels is near 100%, and would flatten all the rest.
  const telling = rungs.slice(-Math.ceil(rungs.length * 0.8));
  const top = Math.max(0.05, ...values("error"), ...telling.map((rung) => rung.bound));
  return (
    rungs.length > 0 &&
    plot({
      title: "Error against share decided",
      caption: "Deciding only the surest items. The guarantee rests on the bound.",
      x: { label: "Share decided", values: values("decided"), range: [0, 1], format: percent },
      y: { label: "Error", range: [0, Math.min(1, top * 1.15)], format: percent },
      lines: [
        { label: "Error", values: values("error"), points: rungs.length <= 20 },
        { label: "Upper bound", values: values("bound"), dashed: true },
      ],
      figures: table("Error against share decided", rungs, [
        ["Confidence of at least", (rung) => percent(rung.threshold)],
        shareColumn("Decided", "decided"),
        shareColumn("Error", "error"),
        shareColumn("Upper bound", "bound"),
      ]),
    })
  );
}

export function reliability({ reliability, calibration_error }) {
  const bins = reliability.toSorted((one, other) => one.confidence - other.confidence);
  const low = Math.min(0.5, ...bins.flatMap((bin) => [bin.confidence, bin.accuracy]));
  const start = Math.floor(low * 10) / 10;
  const places = [start, ...bins.map((bin) => bin.confidence), 1];
  return (
    bins.length > 0 &&
    plot({
      title: "Reliability",
      caption: `Below the diagonal, the panel is too sure. The mean gap is ${percent(calibration_error)}.`,
      x: { label: "Confidence", values: places, range: [start, 1], format: percent },
      y: { label: "Accuracy", range: [start, 1], format: percent },
      lines: [
        {
          label: "Accuracy",
          values: [null, ...bins.map((bin) => bin.accuracy), null],
          points: true,
        },
        { label: "Perfect", values: places, guide: true },
      ],
      figures: table("Reliability", bins, [
        ["Confidence", (bin) => percent(bin.confidence)],
        shareColumn("Accuracy", "accuracy"),
        ["Labels", (bin) => count(bin.n), "figure"],
      ]),
    })
  );
}
