// The labels that a confident panel disputes, with its reasons, and a way to correct them.

import { linkHere } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { ballotsTable } from "../evaluation/ballots.js";
import { Item } from "../evaluation/item.js";
import { verdictText } from "../evaluation/verdict.js";
import { counted, percent } from "../format.js";
import { facts, section } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { loaded, useAction, useLoad } from "../parts/requests.js";
import { ScoreEntry } from "./answers.js";

/** To list them fixes the answers that certify, so the reader has to ask. */
export function disputes(name, query) {
  return section(
    "Labels that the panel disputes",
    h(
      "p.quiet",
      "Either the judges or the label is wrong. Correcting only these would flatter the panel. So once you have seen them, a correction trains the next fit, while the guarantee counts your first answer.",
    ),
    query.show === "disputes"
      ? h(Disputes, { name })
      : h("p", linkHere("Show the disputed labels", { show: "disputes" })),
  );
}

function Disputes({ name }) {
  const state = useLoad(() => api.get(["calibrations", name, "disputes"]), []);
  return loaded(state, ({ disputes }) => [
    h(
      "p",
      `The latest fit disputes ${disputes.length ? counted(disputes.length, "label") : "no label"}.`,
    ),
    disputes.map((dispute) => h(Dispute, { key: dispute.id, name, dispute, reload: state.reload })),
  ]);
}

function Dispute({ name, dispute, reload }) {
  const { id, request, choices, label, blind_label, reviewer, note, evaluation } = dispute;
  const text = (verdict) => h("bdi", verdictText(verdict, request.task));
  const { run, error } = useAction((label) =>
    api.put(["calibrations", name, "labels", id], { json: { label } }).then(reload),
  );
  const change = (to) => h("button", { onclick: () => run(to) }, "Change to: ", text(to));
  const said = evaluation.abstention?.leaning ?? evaluation.verdict;
  return h(
    "article.dispute",
    h(Item, { request, hasStandard: false }),
    facts(
      ["Label", [text(label), reviewer && [" · ", h("bdi", reviewer)]]],
      label !== blind_label && ["First answer, which certifies", text(blind_label)],
      [
        evaluation.abstention ? "The panel leans to" : "The panel",
        [text(said), ` · ${percent(evaluation.confidence)} sure`],
      ],
      note && ["Note", h("bdi", note)],
    ),
    ballotsTable(evaluation.ballots, request.task),
    choices
      ? h("div.row", choices.filter((choice) => choice !== label).map(change))
      : h(ScoreEntry, { request, given: dispute, answer: run, takesFocus: false }),
    error && failure(error),
  );
}
