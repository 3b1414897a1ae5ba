// The batches, newest first.

import { link } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { moment, money } from "../format.js";
import { jobState } from "../parts/job.js";
import { heading, section, stacked, table } from "../parts/layout.js";
import { loaded, useLoad } from "../parts/requests.js";
import { countsBar, countsText } from "./counts.js";
import { NewBatch } from "./start.js";

export function Batches({ query: { after } }) {
  const state = useLoad(() => api.get(["batches"], { after }), [after], { seconds: 3 });
  return [
    heading("Batches"),
    h("p.lead", "Judge every row of a file, and get a rate with its margin of error."),
    h(NewBatch),
    loaded(state, (page) => page.batches.length > 0 && section("Your batches", list(page))),
  ];
}

function list({ batches, next }) {
  return [
    table("Batches", batches, [
      [
        "Batch",
        (batch) =>
          stacked(
            link(["batches", batch.id], h("bdi", batch.name ?? batch.id)),
            moment(batch.created_at),
          ),
      ],
      ["State", (batch) => stacked(jobState(batch), batch.waiting && "Waiting")],
      ["Cost", (batch) => money(batch.usage.cost_usd), "figure"],
      ["Rows", ({ counts }) => [countsBar(counts), h("small", countsText(counts))], "wide"],
    ]),
    next && h("p", link(["batches"], "Older batches", { after: next })),
  ];
}
