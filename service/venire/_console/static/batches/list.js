// The batches, newest first.

import { h, link } from "../dom.js";
import { moment, money } from "../format.js";
import { curl, venire } from "../parts/commands.js";
import { isFinished, jobState } from "../parts/job.js";
import { empty, stacked, table } from "../parts/layout.js";
import { live } from "../parts/live.js";
import { countsBar, countsText } from "./counts.js";

export function batchesView({ api, signal, query }) {
  const after = query.get("after");
  return live(signal, {
    load: () => api.get(["batches"], { after }),
    draw: (page) => (page.batches.length > 0 ? list(page) : nothing()),
    isSettled: ({ batches }) => after && batches.every(isFinished), // new ones join the first page
    seconds: 3,
  });
}

function list({ batches, next }) {
  return [
    table("Batches", batches, [
      [
        "Batch",
        (batch) => stacked(link(["batches", batch.id], batch.id), moment(batch.created_at)),
      ],
      ["State", (batch) => stacked(jobState(batch), batch.waiting && "Waiting")],
      ["Rows", ({ counts }) => [countsBar(counts), h("small", countsText(counts))], "wide"],
      ["Cost", (batch) => money(batch.usage.cost_usd), "figure"],
    ]),
    next && h("p", link(["batches"], "Older batches", { after: next })),
  ];
}

function nothing() {
  return empty(
    "No batches yet",
    "A batch judges a whole file, and gives a rate with its interval. Send a spreadsheet, or JSON Lines of requests:",
    `${venire("judge")}\n${curl("--data-binary @rows.jsonl", "batches")}`,
  );
}
