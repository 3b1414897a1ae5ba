// From a file to a job: drop it, check how it was read, correct that, see the cost, and start.

import { idempotent } from "../api.js";
import { h, useEffect, useMemo, useRef, useState } from "../dom.js";
import { checkbox, field, useForm } from "../parts/forms.js";
import { folded } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { ActionButton, useLoad } from "../parts/requests.js";
import { cost } from "./cost.js";
import { FileDrop } from "./drop.js";
import { NO_QUESTION, Question, questionOf } from "./question.js";
import { columnFields, columnsOf, firstRow } from "./reading.js";

const FORMATS = "A spreadsheet, CSV, JSON or Parquet file. Nothing is spent until you say so.";
const PAUSE_MS = 400;
const HOW_TO_READ = { rows: "", encoding: "", labels_as: "", allow_malformed: false };

/**
 * `estimate(file, query)` makes a dry run, and `start(file, query, headers)` the real one. `extra`
 * stands above the button, whose text is `verb`. `drawCost` puts the estimate into words. With a
 * `size`, the reader may choose how many rows to take at random.
 */
export function Upload({ hint = FORMATS, size, ...job }) {
  const [{ file, key }, setChosen] = useState({ key: 0 });
  const form = useForm({ ...NO_QUESTION, ...HOW_TO_READ, size });
  return [
    h(FileDrop, { file, hint, onfile: (file) => setChosen({ file, key: key + 1 }) }),
    file && h(FileCheck, { key, file, form, ...job }),
  ];
}

function FileCheck({ file, form, estimate, start, verb, asksQuestion, extra, drawCost = cost }) {
  const [corrections, setCorrections] = useState(new Map());
  const { rows, encoding, labels_as, allow_malformed, size } = form.values;
  const query = {
    ...(asksQuestion && questionOf(form.values)),
    ...{ rows, encoding, labels_as, size, allow_malformed: allow_malformed || null },
    column: [...corrections].map(([name, meaning]) => `${meaning}=${name}`),
  };
  const wanted = JSON.stringify(query);
  const asked = useSettled(wanted);
  const state = useLoad(() => estimate(file, JSON.parse(asked)), [asked]);
  // Only what was priced can be started.
  const { data: offer, error } = asked === wanted ? state : {};
  const headers = useMemo(idempotent, [offer]);

  // The columns stay, in their order, while the file is read again or cannot be read.
  const columns = useRef(new Map()).current;
  const present = offer?.reading ? [...columnsOf(offer.reading).keys()] : error?.problem?.columns;
  for (const name of present ? columns.keys() : [])
    if (!present.includes(name)) columns.delete(name);
  for (const name of present ?? []) if (!columns.has(name)) columns.set(name, "");
  for (const pair of [...(offer?.reading ? columnsOf(offer.reading) : []), ...corrections]) {
    columns.set(...pair);
  }

  function choose(name, meaning) {
    const isSingle = !["", "metadata", "ignore"].includes(meaning);
    const displaced = [...columns].filter(([, held]) => isSingle && held === meaning);
    const kept = displaced.map(([other]) => [other, "metadata"]);
    const all = new Map([...corrections, ...kept, [name, meaning]]);
    columns.set(name, meaning);
    setCorrections(new Map([...all].filter(([, chosen]) => chosen)));
  }

  return h(
    "div.workbench",
    h(
      "div",
      columns.size > 0 && columnFields(columns, choose),
      asksQuestion && h(Question, { form }),
      size != null && sizeField(form),
      howToRead(form),
    ),
    h(
      "div",
      { role: "region", ariaLabel: "How it was read" },
      error && failure(error),
      error?.problem?.retryable && h("button", { onclick: state.reload }, "Try again"),
      !offer && !error && h("p.quiet", { "aria-busy": true }, "Reading the file…"),
      offer?.reading && firstRow(offer.reading),
      offer &&
        h(
          "div.offer",
          drawCost(offer),
          extra,
          h(ActionButton, { primary: true, work: () => start(file, query, headers) }, verb),
        ),
    ),
  );
}

export function sizeField({ bind }) {
  const input = h("input", { type: "number", min: 1, placeholder: "All", ...bind("size") });
  return field("Most items to take", input, "drawn at random");
}

function howToRead({ bind }) {
  const text = (label, name, placeholder) =>
    field(label, h("input", { placeholder, ...bind(name) }));
  return folded(
    "More ways to read it",
    h(
      "div.fields",
      text("Sheet or path", "rows"),
      text("Encoding", "encoding", "cp1250"),
      text("Labels mean", "labels_as", "1=pass,0=fail"),
    ),
    checkbox("Go on without rows that cannot be read", bind("allow_malformed")),
  );
}

// Each reading sends the whole file, so it waits for a pause in the typing.
export function useSettled(value) {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}
