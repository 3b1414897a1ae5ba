// Try an evaluation: a request on one side, and all that came of it on the other.

import { announce, fill, h } from "../dom.js";
import { empty, field } from "../parts/layout.js";
import { action } from "../parts/live.js";
import { requestForm } from "./form.js";
import { drawEvaluation, drawFault } from "./reply.js";

let workbench; // kept in memory, so that a look at another page loses no draft

export async function tryView({ api }) {
  if (!workbench) {
    const [{ panels }, { rubrics }] = await Promise.all([
      api.get(["panels"]),
      api.get(["rubrics"]),
    ]);
    workbench = build(api, requestForm({ panels, rubrics }));
  }
  return workbench;
}

function build(api, form) {
  const editor = jsonEditor(form);
  const advice =
    "Judge the example, or put in your own. You will see each ballot, and how they became a verdict or an abstention.";
  const output = h(
    "div",
    { role: "region", ariaLabel: "Reply" },
    empty("Nothing judged yet", advice),
  );

  const judge = action(output, async () => {
    const body = editor.text();
    fill(output, h("p.quiet", "The panel is deliberating…"));
    try {
      const evaluation = await api.post(["evaluations"], { body });
      announce(evaluation.status);
      return drawEvaluation(evaluation);
    } catch (error) {
      return drawFault(error);
    }
  });
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey))
      event.currentTarget.requestSubmit();
  };
  const buttons = h(
    "div.row",
    h("button.primary", { ariaKeyShortcuts: "Control+Enter" }, "Judge"),
    editor.toggle,
  );
  // The service validates, and names the field at fault.
  const request = h(
    "form",
    { onsubmit: judge, onkeydown, noValidate: true, ariaLabel: "Request" },
    form.element,
    editor.element,
    buttons,
  );
  return h("div.workbench", request, output);
}

// JSON can say more than the form can, so it is rewritten only when the form has changed.
function jsonEditor(form) {
  const area = h("textarea.json", { rows: 16, spellcheck: false });
  const element = Object.assign(field("Request as JSON", area), { hidden: true });
  const toggle = h("button", { type: "button", onclick: flip }, "Edit as JSON");
  const fromForm = () => JSON.stringify(form.request(), null, 2);
  let written;

  function flip() {
    if (written !== fromForm()) area.value = written = fromForm();
    [element.hidden, form.element.hidden] = [form.element.hidden, element.hidden];
    toggle.textContent = element.hidden ? "Edit as JSON" : "Back to the form";
  }
  return { element, toggle, text: () => (element.hidden ? fromForm() : area.value) };
}
