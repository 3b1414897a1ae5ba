// One batch: its progress, and its report.

import { fill, h } from "../dom.js";
import { count, moment, spending } from "../format.js";
import { isFinished, jobState, unfinished } from "../parts/job.js";
import { facts, field } from "../parts/layout.js";
import { action, live } from "../parts/live.js";
import { failure } from "../parts/outcome.js";
import { countsBar, countsLegend } from "./counts.js";
import { drawReport } from "./report.js";

export async function batchView({ api, signal, name }) {
  const path = ["batches", name];
  const by = h("input", { placeholder: "a metadata key" });
  const output = h("div");
  const report = async () => drawReport(await api.get([...path, "report"], { by: by.value }));

  // A report reads every row, so it is fetched at first, at the end and on request: not each poll.
  const draw = async (batch) => {
    if (!output.firstChild || isFinished(batch)) fill(output, await report().catch(failure));
    return progress(api, path, batch);
  };
  return [
    await live(signal, { load: () => api.get(path), draw, isSettled: isFinished }),
    output,
    h(
      "section",
      h(
        "form.row",
        { onsubmit: action(output, report) },
        field("Break down by", by),
        h("button", "Update the report"),
      ),
    ),
  ];
}

function progress(api, path, batch) {
  const panels = Object.entries(batch.panels).map(
    ([name, models]) => `${name} (${models.join(", ")})`,
  );
  return [
    facts(
      ["State", jobState(batch)],
      ["Rows", count(batch.counts.total)],
      ["Started", moment(batch.created_at)],
      batch.expires_at && ["Kept until", moment(batch.expires_at)],
      ["Spent", spending(batch.usage)],
      panels.length > 0 && ["Judged by", panels.join("; ")],
    ),
    countsBar(batch.counts),
    countsLegend(batch.counts),
    unfinished(api, path, batch),
  ];
}
