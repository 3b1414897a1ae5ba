// Sends a random sample of a monitor's traffic to be labelled. Those labels correct its rate.

import { go } from "../address.js";
import { api } from "../api.js";
import { Destination } from "../calibrations/destination.js";
import { h } from "../dom.js";
import { count, counted, money } from "../format.js";
import { field, useForm } from "../parts/forms.js";
import { note } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { loaded, useAction, useLoad } from "../parts/requests.js";

const SIZES = { min: 1, max: 1000 };

export function SendSample({ traffic: { monitor, since, until }, query: { calibration } }) {
  if (!monitor) return note("A sample is drawn from one monitor's traffic. Choose it above.");
  const period = { monitor, since, until };
  const loadExamples = async () => (await api.get(["evaluations"], period)).items;
  return h(
    Destination,
    { key: monitor, calibration, loadExamples },
    h(Offer, { period, calibration }),
  );
}

function Offer({ period, calibration }) {
  const { values, bind } = useForm({ size: "200" });
  const size = Number(values.size);
  const state = useLoad(() => loadPrices(period, calibration), [period, calibration]);
  const { run, isBusy, error } = useAction(async () => {
    await api.post(["samples"], { json: { ...period, size, calibration } });
    go(["review", calibration]);
  });
  return loaded(state, ({ judged, callsPerItem, callUsd }) => {
    const items = Math.min(size, judged);
    const calls = items * callsPerItem;
    return h(
      "form.offer",
      { onsubmit: run },
      field("How many", h("input", { type: "number", required: true, ...SIZES, ...bind("size") })),
      h(
        "p",
        h("strong", `Up to about ${counted(calls, "call")} to judges`),
        `, on ${count(items)} of ${counted(judged, "request")}. `,
        callUsd != null && `At what calls have cost so far, that is ${money(calls * callUsd)}.`,
      ),
      h("button.primary", { "aria-busy": isBusy }, "Start labelling"),
      error && failure(error),
    );
  });
}

// A sample has no dry run, since a draw is made only once. Every judge is asked about every item.
async function loadPrices(period, calibration) {
  const [{ scope }, { panels }, { rows }] = await Promise.all([
    api.get(["calibrations", calibration]),
    api.get(["panels"]),
    api.get(["trends"], period),
  ]);
  const { judges } = panels.find(({ name }) => name === scope.panel) ?? { judges: [] };
  const { counts, usage } = rows[0] ?? {};
  return {
    judged: counts ? counts.decided + counts.abstained : 0,
    callsPerItem: judges.length * (scope.task === "compare" ? 2 : 1),
    callUsd: usage?.calls && usage.cost_usd != null ? usage.cost_usd / usage.calls : null,
  };
}
