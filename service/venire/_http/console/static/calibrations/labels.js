// Brings a calibration items to label, or labels that exist already.

import { amend, go, link } from "../address.js";
import { api } from "../api.js";
import { h, useState } from "../dom.js";
import { count, counted } from "../format.js";
import { checkbox, radios, useForm } from "../parts/forms.js";
import { caution, notes } from "../parts/layout.js";
import { ActionButton, loaded, useLoad } from "../parts/requests.js";
import { cost, faults } from "../upload/cost.js";
import { Upload } from "../upload/upload.js";

const KINDS = [
  ["items", "Items for me to label"],
  ["labelled", "Items that have labels"],
];
const CONFLICTS_SHOWN = 10;
const MOST_SUPPLIED = 10_000;

export function Labels({ calibration: { name, labels }, query, reload }) {
  const kind = query.file === "labelled" ? "labelled" : "items";
  const oninput = ({ target }) => amend({ file: target.value });
  const download = () => api.download(["calibrations", name, "labels"], {}, `${name}-labels.jsonl`);
  return [
    radios("The file holds", KINDS, { value: kind, oninput }),
    h(kind === "items" ? Unlabelled : Labelled, { name, reload }),
    labels > 0 && h("section", h(ActionButton, { work: download }, "Download the labels")),
  ];
}

export function Unlabelled({ name, onqueued = () => go(["review", name]) }) {
  const path = ["calibrations", name, "review"];
  return loaded(useMostNeeded(name), (size) =>
    h(Upload, {
      size,
      estimate: (file, query) => api.post(path, { file, query: { ...query, dry_run: true } }),
      start: (file, query) => api.post(path, { file, query }).then(onqueued),
      extra: h("p.quiet", "The judges work through the items while you label them."),
      verb: "Start labelling",
    }),
  );
}

/** Each item is paid for, so take those of the last planned fit, and a tenth more to skip. */
export function useMostNeeded(name) {
  return useLoad(async () => {
    const labels = (await api.get(["calibrations", name])).target?.planned.at(-1);
    return labels ? Math.min(labels + labels / 10, MOST_SUPPLIED) : "";
  }, [name]);
}

function Labelled({ name, reload }) {
  const [receipt, setReceipt] = useState();
  const { values, bind } = useForm({ replace: false });
  const post = (route, file, query) => api.post(["calibrations", name, route], { file, query });
  const start = async (file, query) => {
    setReceipt(await post("labels", file, { ...query, ...values }));
    reload();
  };
  return h(Upload, {
    hint: "A spreadsheet, CSV, JSON or Parquet file with a column of labels.",
    estimate: (file, query) => {
      setReceipt(null);
      return post("fit", file, { ...query, dry_run: true });
    },
    drawCost: (estimate) => [
      h("p", "Importing is free. A fit on these labels and the stored ones:"),
      cost(estimate),
    ],
    extra: [
      checkbox("Replace stored labels that differ", bind("replace")),
      h("div", { role: "status" }, receipt && drawReceipt(name, receipt)),
    ],
    start,
    verb: "Import the labels",
  });
}

function drawReceipt(name, receipt) {
  const { added, labels, duplicates, conflicting, replaced, conflicts } = receipt;
  const lines = conflicts.slice(0, CONFLICTS_SHOWN).map(({ line }) => line);
  return [
    h(
      "p",
      h("strong", `Added ${counted(added, "label")}. `),
      duplicates > 0 && `${count(duplicates)} were there already. `,
      `It now has ${count(labels)}. `,
      link(["calibrations", name], "Go on to the fit", { tab: "versions" }),
    ),
    conflicting > 0 &&
      caution(
        `Rows that differ from a stored label: ${count(conflicting)}, of which ${count(replaced)} replaced it. `,
        `See line ${lines.join(", ")}.`,
      ),
    faults(receipt.malformed, receipt.errors),
    notes(receipt.warnings),
  ];
}
