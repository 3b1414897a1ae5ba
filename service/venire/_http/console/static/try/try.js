// Try an evaluation: a request on one side, and all that came of it on the other.

import { api } from "../api.js";
import { announce, h, useLayoutEffect, useRef, useState } from "../dom.js";
import { drawEvaluation, drawFault } from "../evaluation/reply.js";
import { candidateName } from "../evaluation/verdict.js";
import { asText } from "../format.js";
import { field, useForm } from "../parts/forms.js";
import { caution, empty, heading } from "../parts/layout.js";
import { byLineAndColumn, inFormWords } from "./faults.js";
import { EXAMPLE, RequestFields, requestOf } from "./form.js";

export function Try() {
  const form = useForm({ ...EXAMPLE, isJson: false, json: null }, "try");
  const { isJson, json } = form.values;
  const fromForm = asText(requestOf(form.values));
  const body = isJson ? (json ?? fromForm) : fromForm;
  const [trial, setTrial] = useState();
  const latest = useRef();

  async function judge(event) {
    event.preventDefault();
    if (latest.current?.body === body) return; // it is with the judges already
    const asked = (latest.current = { body, isJson });
    setTrial(asked);
    const came = await api.post(["evaluations"], { body }).then(
      (evaluation) => ({ evaluation }),
      (error) => ({ error }),
    );
    if (latest.current !== asked) return;
    latest.current = null;
    setTrial({ ...asked, ...came, isOver: true });
    announce(came.evaluation?.status ?? "");
  }
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) judge(event);
  };
  const button = (text, changes) =>
    h("button", { type: "button", onclick: () => form.set(changes) }, text);

  // The service validates, and names the field at fault.
  const request = h(
    "form",
    { onsubmit: judge, onkeydown, noValidate: true, ariaLabel: "Request" },
    isJson
      ? field(
          "Request as JSON",
          h("textarea.json", { ...form.bind("json"), value: body, rows: 16, spellcheck: false }),
        )
      : h(RequestFields, { form }),
    h(
      "div.row",
      h("button.primary", { ariaKeyShortcuts: "Control+Enter" }, "Judge"),
      button(isJson ? "Back to the form" : "Edit as JSON", { isJson: !isJson }),
      // JSON can say more than the form can, so only this replaces what was written by hand.
      isJson && body !== fromForm && button("Replace with the form's", { json: null }),
    ),
  );
  return [heading("Try an evaluation"), h("div.workbench", request, h(Reply, { trial, body }))];
}

function Reply({ trial, body }) {
  const place = useRef();
  // Beside or below long answers, the outcome would be off the screen.
  useLayoutEffect(() => {
    if (trial) place.current.firstChild.scrollIntoView({ block: "nearest" });
  }, [trial]);
  const advice =
    "Judge the example, or put in your own. You will see each ballot, and how they became a verdict or an abstention.";
  const isOld = trial?.isOver && trial.body !== body;
  return h(
    "div",
    { ref: place, role: "region", ariaLabel: "Reply", className: isOld && "outdated" },
    isOld && caution("The request has changed since this reply. Judge it again."),
    trial ? drawTrial(trial) : empty("Nothing judged yet", advice),
  );
}

function drawTrial({ body, isJson, isOver, evaluation, error }) {
  if (!isOver) return h("p.quiet", { "aria-busy": true }, "The panel is deliberating…");
  if (error) {
    const { problem } = error;
    const told = isJson
      ? byLineAndColumn(problem, body)
      : inFormWords(problem, JSON.parse(body).task);
    return drawFault(told, { inApiWords: isJson });
  }
  if (!evaluation) return empty("Not judged", "The sample rate left this request out.");
  const request = JSON.parse(body);
  const blank = ({ output }, place) =>
    typeof output === "string" &&
    !output.trim() &&
    caution(
      `${candidateName(place, evaluation.task)} is empty, and was judged as an empty answer.`,
    );
  return drawEvaluation(evaluation, request, request.candidates.map(blank));
}
