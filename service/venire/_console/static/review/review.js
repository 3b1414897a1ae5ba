// Labelling, one item at a time. The service tells what the panel said only once it has the label.

import { announce, fill, h } from "../dom.js";
import { counted } from "../format.js";
import { empty, note, section } from "../parts/layout.js";
import { action } from "../parts/live.js";
import { drawEvaluation } from "../try/reply.js";
import { verdictText } from "../try/verdict.js";
import { answers, pressByKey } from "./answers.js";
import { drawItem } from "./item.js";

export async function reviewView({ api, signal, name }) {
  const path = ["calibrations", name, "review"];
  const { rubrics } = await api.get(["rubrics"]);
  const desk = h("div", { tabIndex: -1 });
  const trouble = h("div");
  const attempt = (work) => action(trouble, work)().then(() => signal.aborted || scrollTo(0, 0));
  const onward = () => attempt(next);

  async function next() {
    const queue = await api.get(path, { limit: 1 });
    fill(desk, queue.items.length > 0 ? ask(queue) : nothing(queue, onward));
    requestAnimationFrame(() =>
      (desk.querySelector("input") ?? desk).focus({ preventScroll: true }),
    );
  }

  function ask({ items: [item], waiting, representative }) {
    const itemPath = [...path, item.id];
    const answer = async (label) => {
      const reviewed = await api.post(itemPath, { body: JSON.stringify({ label }) });
      const button = h("button.primary", { onclick: onward }, "Next item");
      fill(desk, reveal(reviewed, button));
      button.focus();
    };
    const leave = (request) => () => settle(() => request().then(next));
    return [
      h(
        "p.quiet",
        `${counted(waiting, "item")} waiting. What the panel said is hidden until you answer, and an answer is final.`,
      ),
      !representative &&
        note(
          "So much has been skipped or discarded that answers now train the panel, but certify nothing.",
        ),
      drawItem(item.request, rubrics),
      answers(item, {
        answer: (label) => settle(() => answer(label)),
        skip: leave(() => api.post([...itemPath, "skip"])),
        discard: leave(() => api.delete(itemPath)),
      }),
    ];
  }

  // Someone else may have got to the item first.
  function settle(work) {
    return attempt(async () => {
      try {
        await work();
      } catch (error) {
        if (!["already_answered", "not_found"].includes(error.problem?.code)) throw error;
        await next();
        return note(
          h("strong", "That item was no longer waiting, so this was not recorded. "),
          error.problem.detail,
        );
      }
    });
  }

  await next();
  addEventListener("keydown", (event) => pressByKey(desk, event), { signal });
  return [Object.assign(trouble, { role: "status" }), desk];
}

function reveal({ label, sampling, agrees, evaluation }, nextButton) {
  const what = evaluation.status === "decided" ? "verdict" : "leaning";
  const stance =
    agrees == null
      ? "The panel did not lean."
      : `The panel's ${what} ${agrees ? "agrees" : "differs"}.`;
  const sentence = `You said: ${verdictText(label, evaluation.task)}. ${stance}`;
  announce(sentence);
  return [
    h("p.headline", sentence),
    h(
      "p.quiet",
      sampling === "random"
        ? "Stored as a random label, which can certify."
        : `Stored as a ${sampling} label, which trains but does not certify.`,
    ),
    h("p", nextButton),
    section("What the panel said", drawEvaluation(evaluation)),
  ];
}

function nothing({ enabled }, onward) {
  if (!enabled) {
    return empty(
      "Review is off",
      "It stores callers' text, so the operator must switch it on in the config file:",
      "[review]\nenabled = true",
    );
  }
  return [
    empty(
      "Nothing is waiting",
      "Requests that name this calibration leave their abstentions here, and a small random sample.",
    ),
    h("p", h("button", { onclick: onward }, "Look again")),
  ];
}
