// What a calibration promises, in plain words, and the request that asks for it.

import { amend, go, link, readAddress } from "../address.js";
import { api } from "../api.js";
import { h } from "../dom.js";
import { boundsText } from "../evaluation/verdict.js";
import { count, counted, money, number, percent } from "../format.js";
import { copyable, curl } from "../parts/commands.js";
import { field, select } from "../parts/forms.js";
import { section } from "../parts/layout.js";
import { outcome } from "../parts/outcome.js";
import { loaded, useLoad } from "../parts/requests.js";
import { draftRequest } from "../try/form.js";
import { isVoid } from "./state.js";

const CONFIDENCE = 0.9;

export function promise(calibration) {
  const { name, report, provisional, labels } = calibration;
  const at = (tab, text) => link(["calibrations", name], text, { tab });
  const nothing = (why, ...next) => outcome("pending", "No promise", why, h("p.choices", ...next));
  const [label, fit] = [link(["review", name], "Label items"), at("versions", "Fit it")];
  if (!report) {
    return labels > 0
      ? nothing("It has labels, but has not been fitted", label, fit)
      : nothing("It has no labels yet", at("labels", "Add a file"), label);
  }
  if (provisional) return nothing("This version weighs the judges, and has seen no label", label);
  if (isVoid(calibration)) return nothing("Its bounds no longer hold, until a new fit", label, fit);
  const bounds = boundsOf(report);
  if (bounds.length === 0) return nothing("These labels certify no bound on errors", label);
  return h(Promised, { calibration, bounds });
}

function boundsOf({ offers, pass_offers = [], lowest_error }) {
  const onErrors = offers.filter(({ decided }) => decided > 0);
  const certified = [
    ...(onErrors.length > 0 || lowest_error == null ? onErrors : [{ max_error: lowest_error }]),
    ...pass_offers.filter(({ good_passed }) => good_passed != null),
  ];
  return certified.map((offer) => {
    const term = offer.max_error == null ? "max_false_pass" : "max_error";
    return { ...offer, id: `${term}:${offer[term]}`, terms: { [term]: offer[term] } };
  });
}

function Promised({ calibration, bounds }) {
  const { name, version, report } = calibration;
  const scope = calibration.served_scope ?? calibration.scope;
  const wanted = [readAddress().query.bound, `max_error:${scope.target_error}`, bounds[0].id];
  const bound = wanted.map((id) => bounds.find((each) => each.id === id)).find(Boolean);
  const text = ({ terms }) => `A${boundsText({ ...terms, ties: scope.ties }).slice(1)}`;
  const oninput = ({ target }) => amend({ bound: target.value });
  const options = bounds.map((each) => [each.id, text(each)]);
  // A bound holds only for requests that bring what the labelled items brought.
  const stored = useLoad(() => api.get(["calibrations", name, "versions", version]), [version]);
  return [
    outcome(
      "decided",
      "Promise",
      text(bound),
      h(
        "p",
        `With ${percent(CONFIDENCE)} confidence, on items like its ${counted(report.held_out, "label")}. `,
        bound.max_error == null ? "A bad answer is one that you would fail." : wrongMeans(scope),
      ),
      h("p", expectation(bound)),
    ),
    bounds.length > 1 &&
      h("div.form", field("Bound", select(options, { value: bound.id, oninput }))),
    section(
      "Ask for it",
      h("p.quiet", "The promise covers only requests that name the calibration and the bound."),
      loaded(stored, ({ materials }) => asking(requestOf(name, scope, bound, materials), scope)),
    ),
  ];
}

function wrongMeans({ task, ties, tolerance, scale }) {
  if (ties === "either") return "Where you would call a pair a tie, no verdict is an error.";
  if (task !== "score") return "An error is a verdict that differs from the label you would give.";
  const reach = tolerance ?? (scale[1] - scale[0]) / 4;
  return `An error is a score more than ${number(reach)} from the one you would give.`;
}

function expectation({ decided, good_passed, cost_per_verdict_usd: usd }) {
  if (good_passed != null) return `About ${percent(good_passed)} of good answers will pass.`;
  if (decided == null) return "The panel keeps to this by abstaining where it is unsure.";
  return [
    decided < 1 ? `About ${count(Math.floor(decided * 100))} in 100 items` : "Nearly every item",
    " will get a verdict",
    usd != null && `, at ${money(usd)} each`,
    decided < 1 ? ". On the rest, the panel abstains." : ".",
  ];
}

function requestOf(calibration, { task }, { terms }, [materials = []]) {
  const texts = ["input", "context", "reference", "persona"].filter((m) => materials.includes(m));
  const outputs = task === "compare" ? ["Answer A", "Answer B"] : ["The answer"];
  return {
    calibration,
    ...terms,
    ...Object.fromEntries(texts.map((material) => [material, `The ${material}`])),
    candidates: outputs.map((output) => ({ output })),
  };
}

function asking(request, scope) {
  const onclick = () => {
    draftRequest(request, scope);
    go(["try"]);
  };
  return [copyable(curl(request)), h("p", h("button", { onclick }, "Try it here"))];
}
