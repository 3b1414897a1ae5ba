// How a file was read: what each column became, and the first row as a judge sees it.

import { h } from "../dom.js";
import { passage } from "../evaluation/item.js";
import { taskText } from "../evaluation/verdict.js";
import { counted, lookUp, words } from "../format.js";
import { field, select } from "../parts/forms.js";
import { caution, prose } from "../parts/layout.js";

const MEANINGS = {
  "": "As Venire reads it",
  output: "The answer to judge",
  output_a: "Answer A",
  output_b: "Answer B",
  input: "Input",
  context: "Context",
  reference: "Reference",
  label: "Your label",
  criteria: "Criteria",
  custom_id: "ID",
  author: "Author",
  author_a: "Author of A",
  author_b: "Author of B",
  group: "Group",
  persona: "Persona",
  metadata: "Kept, but not judged",
  ignore: "Left out",
};

/** Maps each of the file's columns to its meaning. */
export function columnsOf({ columns, metadata, left_out }) {
  return new Map([
    ...Object.entries(columns).flatMap(([meaning, names]) => names.map((name) => [name, meaning])),
    ...metadata.map((name) => [name, "metadata"]),
    ...left_out.map((name) => [name, "ignore"]),
  ]);
}

export function columnFields(columns, choose) {
  const one = ([name, meaning]) => {
    const meanings = [...new Set([...Object.keys(MEANINGS), meaning])];
    const control = select(
      meanings.map((each) => [each, meaningText(each)]),
      { value: meaning, oninput: ({ target }) => choose(name, target.value) },
    );
    return h("div", { key: name }, field(h("bdi", name), control));
  };
  return h("fieldset", h("legend", "Columns"), h("div.fields", [...columns].map(one)));
}

export function firstRow({ format, shape, rows, task, first_row, first_line, warnings }) {
  return [
    h("h3", "How it was read"),
    h(
      "p",
      `${counted(rows, "row")} of ${format}${shape ? `, in the shape of ${shape}` : ""}. `,
      task && ["The task is ", h("strong", taskText(task).toLowerCase()), ". "],
      first_line != null && `A judge sees this of line ${first_line}:`,
    ),
    Object.entries(first_row).map(([name, text]) => passage(meaningText(name), text)),
    warnings.map((warning) => caution(prose(warning))),
  ];
}

function meaningText(name) {
  return lookUp(MEANINGS, name) ?? words(name);
}
