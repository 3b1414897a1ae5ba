// Fits a version at a cost that has been shown, compares it, and chooses the one that serves.

import { api } from "../api.js";
import { h } from "../dom.js";
import { count, moment, money, percent } from "../format.js";
import { checkbox, useForm } from "../parts/forms.js";
import { caution, section, table } from "../parts/layout.js";
import { failure, mark } from "../parts/outcome.js";
import { ActionButton, loaded, useAction, useLoad } from "../parts/requests.js";
import { cost } from "../upload/cost.js";

const LUCK =
  "Each fit beyond the planned ones is one more chance to pass by luck. If you fit until the target is met, the promise is no longer 90% sure.";

export function Versions({ calibration, reload }) {
  const { name, state, version, staged, mounted, comparison, drift } = calibration;
  const path = ["calibrations", name];
  const inputs = [state, version, staged, drift.withdrawn];
  const list = useLoad(() => api.get([...path, "versions"]), [], { refreshOn: inputs.join() });
  const activate = (number) => () =>
    api.post([...path, "versions", number, "activate"]).then(reload);
  return [
    staged != null &&
      section(
        `Version ${staged} is fitted, and not yet in use`,
        comparison && compare(comparison, staged),
        h("p", h(ActionButton, { primary: true, work: activate(staged) }, `Use version ${staged}`)),
      ),
    !mounted && state !== "fitting" && h(Fit, { key: inputs.join(), calibration, reload }),
    loaded(
      list,
      ({ versions }) =>
        versions.length > 0 && section("Versions", versionsTable(calibration, versions, activate)),
    ),
  ];
}

function Fit({ calibration: { name, version, labels, target }, reload }) {
  const path = ["calibrations", name, "fit"];
  const { values, bind } = useForm({ stage: version != null });
  const { run, isBusy, result, error, reset } = useAction(async () => ({
    labels,
    estimate: await api.post(path, { query: { dry_run: true } }),
  }));
  const fit = async () => {
    await api.post(path, { query: { activate: !values.stage } });
    reset();
    reload();
  };
  return section(
    "Fit a new version",
    h(
      "p.quiet",
      "A fit asks every judge about every label, and learns how far to trust each. ",
      target && "With a target error, it also happens by itself as you label.",
    ),
    h("p", h("button", { onclick: run, "aria-busy": isBusy }, "Show the cost")),
    error && failure(error),
    result?.labels === labels &&
      h(
        "div.offer",
        { role: "status" },
        cost(result.estimate),
        target && target.state !== "certified" && caution(LUCK),
        version != null && checkbox("Let me compare it before it is used", bind("stage")),
        h(ActionButton, { primary: true, work: fit }, "Fit"),
      ),
  );
}

function compare({ against, before, after, bounds }, staged) {
  const figure = (name, key, format) => [name, format(before[key]), format(after[key])];
  const decided = (share) => (share > 0 ? percent(share) : "Not certified");
  const isOfNote = (bound) => bound.in_use || bound.decided_before + bound.decided_after > 0;
  const rows = [
    figure("Labels", "labels", count),
    figure("Accuracy", "accuracy", percent),
    figure("Lowest error promised", "lowest_error", percent),
    figure("Cost per verdict", "cost_per_verdict_usd", money),
    ...bounds
      .filter(isOfNote)
      .map(({ max_error, in_use, decided_before, decided_after }) => [
        `Items decided at ${percent(max_error)} error${in_use ? ", which callers ask for" : ""}`,
        decided(decided_before),
        decided(decided_after),
      ]),
  ];
  const lost = bounds.filter((b) => b.in_use && b.decided_before > 0 && b.decided_after === 0);
  return [
    table("Comparison", rows, [
      ["Figure", ([name]) => name],
      [`Version ${against}`, (row) => row[1], "figure"],
      [`Version ${staged}`, (row) => row[2], "figure"],
    ]),
    lost.map(({ max_error }) =>
      caution(`Callers who ask for ${percent(max_error)} error would get only abstentions.`),
    ),
  ];
}

function versionsTable({ name, version: active, mounted }, versions, activate) {
  const standing = (each) => [
    each.active && mark(each.withdrawn ? "failed" : "healthy", "In use"),
    each.withdrawn && h("small", "Guarantee withdrawn"),
    each.provisional && h("small", "Provisional"),
  ];
  const actions = ({ version }) => {
    const path = ["calibrations", name, "versions", version];
    const download = () => api.download(path, {}, `${name}-${version}.json`);
    const verb = version < active ? "Roll back" : "Use";
    const label = version < active ? `Roll back to version ${version}` : `Use it: ${version}`;
    return h(
      "div.actions",
      version !== active && !mounted && h(ActionButton, { work: activate(version), label }, verb),
      h(ActionButton, { work: download, label: `Download version ${version}` }, "Download"),
    );
  };
  return table("Versions", versions, [
    ["Version", (each) => `Version ${each.version}`],
    ["State", standing],
    ["Made", (each) => moment(each.created_at)],
    ["Labels", (each) => count(each.labels), "figure"],
    ["Accuracy", (each) => percent(each.accuracy), "figure"],
    ["Lowest error", (each) => percent(each.lowest_error), "figure"],
    ["Actions", actions, "buttons"],
  ]);
}
