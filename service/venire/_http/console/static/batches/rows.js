// A batch's rows, a page at a time, and one row with its ballots.

import { amend, link, linkHere } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { ballotsTally } from "../evaluation/ballots.js";
import {
  drawResult,
  itemExcerpt,
  outcomeOptions,
  outcomeQuery,
  resultMark,
} from "../evaluation/result.js";
import { field, select } from "../parts/forms.js";
import { isFinished } from "../parts/job.js";
import { note, stacked, table } from "../parts/layout.js";
import { loaded, useArrival, useLoad } from "../parts/requests.js";

const PAGE = 25;

export function Rows({ batch, query }) {
  return h(query.row ? Row : Page, { batch, query });
}

/** Without history there is no text to be had, and the results come alone. */
export async function readRows(id, query) {
  const path = ["batches", id, "results"];
  try {
    return await api.lines(path, { ...query, include: "request" });
  } catch (error) {
    if (error.problem?.code !== "history_disabled") throw error;
    return api.lines(path, query);
  }
}

function Page({ batch, query: { show = "", after } }) {
  const state = useLoad(
    () => readRows(batch.id, { ...outcomeQuery(show), after, limit: PAGE + 1 }),
    [show, after],
    {
      seconds: 3,
      refreshOn: batch.finished_at,
      isSettled: (rows) => isFinished(batch) || rows.length > PAGE,
    },
  );
  const report = useLoad(() => api.get(["batches", batch.id, "report"]), [batch.finished_at]).data;
  const sorted = report?.distributions.find(({ task }) => task === "classify");
  const options = outcomeOptions(report?.rates ?? [], Object.keys(sorted?.verdicts ?? {}));
  const oninput = ({ target }) => amend({ show: target.value, after: null });
  const top = useArrival(after);
  return [
    h("div.row", top, field("Show", select(options, { value: show, oninput }))),
    loaded(state, (rows) => [
      rows.length > 0 ? list(rows.slice(0, PAGE)) : h("p.quiet", "No judged row is like that."),
      h(
        "p.choices",
        after && linkHere("First rows", { after: null }),
        rows.length > PAGE && linkHere("Next rows", { after: rows[PAGE - 1].line }),
      ),
    ]),
  ];
}

function list(rows) {
  return table("Rows", rows, [
    ["Row", ({ line, custom_id }) => stacked(linkHere(`Line ${line}`, { row: line }), custom_id)],
    rows.some((row) => row.request) && ["Item", itemExcerpt, "wide"],
    ["Outcome", resultMark],
    ["Ballots", ({ evaluation, error }) => ballotsTally(evaluation ?? error)],
  ]);
}

function Row({ batch, query }) {
  const line = Number(query.row);
  const state = useLoad(async () => {
    const read = (wanted) => readRows(batch.id, { ...wanted, limit: 1 });
    const [[row], [next]] = await Promise.all([
      read({ after: line - 1 }),
      read({ after: line, ...outcomeQuery(query.show) }),
    ]);
    return { row: row?.line === line && row, next };
  }, [line, batch.finished_at]);
  const { row, next } = state.data ?? {};
  const storedAs = row?.request && (row.evaluation?.id ?? row.error.evaluation_id);
  return [
    h(
      "div.choices",
      useArrival(line, { isFirstToo: true }),
      h("h2", `Line ${line}`, row?.custom_id && [" · ", h("bdi", row.custom_id)]),
      linkHere("Back to the rows", { row: null }),
      next && linkHere("Next row", { row: next.line }),
      storedAs && link(["history", storedAs], "Label it"),
    ),
    loaded(state, () =>
      row
        ? drawResult(row, !row.request && note("History does not have this row's text."))
        : note("No row on this line has a result."),
    ),
  ];
}
