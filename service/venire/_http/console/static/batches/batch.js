// One batch: its progress, and then its report, its rows, a comparison, or the way to labelling.

import { go } from "../address.js";
import { api } from "../api.js";
import { h, useState } from "../dom.js";
import { count, counted, moment, spending } from "../format.js";
import { select, useForm } from "../parts/forms.js";
import { isFinished, jobState, unfinished } from "../parts/job.js";
import { facts, heading, tabs } from "../parts/layout.js";
import { ActionButton, loaded, useLoad } from "../parts/requests.js";
import { Comparison } from "./comparison.js";
import { countsBar, countsLegend } from "./counts.js";
import { SendToLabelling } from "./labelling.js";
import { Report } from "./report.js";
import { Rows } from "./rows.js";

const TABS = [
  ["report", "Report", Report],
  ["rows", "Rows", Rows],
  ["compare", "Compare", Comparison],
  ["label", "Send to labelling", SendToLabelling],
];
const FORMATS = [
  ["xlsx", "Excel"],
  ["csv", "CSV"],
  ["jsonl", "JSON Lines"],
  ["parquet", "Parquet"],
];

export function Batch({ name: id, query }) {
  const state = useLoad(() => api.get(["batches", id]), [], {
    seconds: 1.5,
    isSettled: isFinished,
  });
  const [tab, , part] = TABS.find(([name]) => name === query.tab) ?? TABS[0];
  return [
    heading(state.data?.name ?? `Batch ${id}`, {
      parent: [["batches"], "Batches"],
      aside: state.data && h(Actions, { batch: state.data }),
    }),
    loaded(state, (batch) => [
      progress(batch, state.reload),
      tabs(tab, TABS),
      h("div", h(part, { batch, query })),
    ]),
  ];
}

function progress(batch, reload) {
  const panels = Object.entries(batch.panels).map(
    ([name, models]) => `${name} (${models.join(", ")})`,
  );
  return [
    facts(
      ["State", jobState(batch)],
      ["Rows", count(batch.counts.total)],
      ["Started", moment(batch.created_at)],
      ["Spent", spending(batch.usage)],
    ),
    countsBar(batch.counts),
    countsLegend(batch.counts),
    h(
      "p.quiet",
      panels.length > 0 && `Judged by the panel ${panels.join(", and ")}. `,
      batch.expires_at && `Kept until ${moment(batch.expires_at)}.`,
    ),
    unfinished(["batches", batch.id], batch, reload),
    isFinished(batch) && h(Resume, { batch, reload }),
  ];
}

function Resume({ batch: { id, counts }, reload }) {
  const [areJudgesNew, setJudgesNew] = useState(false);
  const retry = (allow_new_judges) => () =>
    api.post(["batches", id, "retry"], { query: { allow_new_judges } }).then(reload, (error) => {
      if (error.problem?.code === "judges_changed") setJudgesNew(true);
      throw error;
    });
  const text = counts.pending
    ? `Resume, with ${counted(counts.pending + counts.failed, "row")} left`
    : `Try ${counted(counts.failed, "failed row")} again`;
  return (
    counts.pending + counts.failed > 0 &&
    h(
      "div.row",
      h(ActionButton, { work: retry(false) }, text),
      areJudgesNew && h(ActionButton, { work: retry(true) }, "Resume with the new judges"),
    )
  );
}

function Actions({ batch: { id, name } }) {
  const { values, bind } = useForm({ format: "xlsx" });
  const stem = (name ?? id).replace(/\.\w{2,7}$/, "");
  const download = () =>
    api.download(["batches", id, "export"], values, `${stem}-judged.${values.format}`);
  const erase = () => api.delete(["batches", id]).then(() => go(["batches"]));
  return [
    select(FORMATS, { ariaLabel: "Format", ...bind("format") }),
    h(ActionButton, { work: download }, "Download"),
    h(ActionButton, { work: erase, confirm: "Erase this batch and its results?" }, "Delete"),
  ];
}
