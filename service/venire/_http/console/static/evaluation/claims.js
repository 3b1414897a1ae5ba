// An answer with its claims marked. A click on a sentence shows the evidence for it.

import { h, useState } from "../dom.js";
import { percent } from "../format.js";
import { prose, section } from "../parts/layout.js";

const NAMES = { supported: "Supported", unsupported: "Unsupported", no_claim: "Needs no support" };

/** One for the whole, or one for each criterion that has claims. */
export function claimsSections(evaluation, request) {
  const output = request?.candidates[0].output;
  return [evaluation, ...(evaluation.checklist ?? [])]
    .filter(({ claims }) => claims?.length > 0)
    .map(({ name, claims }) => {
      const ballots = evaluation.ballots.filter((each) => each.claims && each.criterion === name);
      return section(
        name ? `Claims: ${name}` : "Claims",
        h("p.quiet", counts(claims), " Choose a sentence to see its evidence."),
        h(MarkedAnswer, { key: evaluation.id, output, claims, ballots }),
      );
    });
}

function MarkedAnswer({ output, claims, ballots }) {
  const [chosen, choose] = useState(null);
  // Positions count code points. Of chat messages, only the claims themselves are shown.
  const letters = typeof output === "string" ? [...output] : null;
  const between = (start, end) => letters?.slice(start, end).join("") ?? " ";
  const sentence = (claim, index) => {
    const toggle = () => choose(chosen === index ? null : index);
    const onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle();
    };
    // Not a real button, which could not wrap within a line.
    const button = { role: "button", tabIndex: 0, onclick: toggle, onkeydown };
    return [
      between(claims[index - 1]?.end ?? 0, claim.start),
      h(
        claim.verdict === "unsupported" ? "mark.claim" : "span.claim",
        {
          ...button,
          className: claim.verdict == null && "undecided",
          title: nameOf(claim, "Undecided"),
          "aria-expanded": chosen === index,
        },
        claim.text,
      ),
      chosen === index && grounds(claim, index, ballots),
    ];
  };
  return h("div.claims", { dir: "auto" }, claims.map(sentence), between(claims.at(-1).end));
}

function grounds(claim, index, ballots) {
  const { abstention, confidence, evidence } = claim;
  const vote = ({ judge, claims: { [index]: own } }) =>
    h("p.quiet", `${judge}: ${nameOf(own, "Abstained")}. `, h("bdi", own.justification));
  return h(
    "div.grounds",
    h(
      "p",
      h("strong", nameOf(claim, "Undecided")),
      abstention ? [". ", prose(abstention.detail)] : `, with confidence ${percent(confidence)}.`,
    ),
    evidence.map((each) => h("p", h("q", each.text), " ", h("small", sourceOf(each)))),
    ballots.map(vote),
  );
}

function sourceOf({ passage, passage_id: id, found_by: foundBy }) {
  const name = id ?? `Passage ${passage + 1}`;
  return foundBy === "overlap" ? `${name}, nearest sentence` : name;
}

function nameOf({ verdict }, otherwise) {
  return verdict == null ? otherwise : (NAMES[verdict] ?? verdict);
}

function counts(claims) {
  const count = (wanted) => claims.filter(({ verdict }) => verdict === wanted).length;
  const undecided = count(null) ? `, ${count(null)} undecided (dotted)` : "";
  return `${count("supported")} supported, ${count("unsupported")} unsupported${undecided}.`;
}
