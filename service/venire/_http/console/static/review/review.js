// Labelling, one item at a time, blind to the panel.

import { link, linkHere } from "../address.js";
import { api } from "../api.js";
import { Unlabelled } from "../calibrations/labels.js";
import { announce, h, useEffect, useLayoutEffect, useState } from "../dom.js";
import { Item } from "../evaluation/item.js";
import { drawEvaluation } from "../evaluation/reply.js";
import { verdictText } from "../evaluation/verdict.js";
import { count, counted, money } from "../format.js";
import { checkbox, field, useForm } from "../parts/forms.js";
import { caution, empty, folded, heading, note, prose, section } from "../parts/layout.js";
import { failure } from "../parts/outcome.js";
import { useLoad } from "../parts/requests.js";
import { Answers, pressByKey, undoButton } from "./answers.js";
import { agreementText, targetProgress } from "./progress.js";
import { passesOver, sessionFor } from "./session.js";

const REFRESH_MS = 5000;

export function Review({ name, query }) {
  const session = useSession(name, query.show === "skipped");
  const { queue, items, saved, revealed } = session;
  const [item] = items;
  const settings = useForm({ reveal: false }, "labelling");
  const state = useLoad(() => api.get(["calibrations", name]), [], {
    seconds: 2,
    refreshOn: saved,
  });
  useLayoutEffect(() => {
    scrollTo(0, 0);
    if (item && session.past.length > 0) announce(`Item ${session.past.length + 1}`);
  }, [item?.id]);

  return h(
    "div.labelling",
    heading(name, {
      aside: link(["calibrations", name], "Its calibration"),
    }),
    h(
      "div",
      { role: "region", ariaLabel: "Progress" },
      state.data && targetProgress(state.data, queue?.waiting),
    ),
    queue && status(session),
    h("div", { role: "status" }, troubles(session)),
    item && [
      standing(item, session),
      h(Item, { key: `item ${item.id}`, request: item.request }),
      h(Answers, { key: item.id, session, item, reveal: settings.values.reveal }),
    ],
    !item && (queue && session.outbox.length === 0 ? nothing(name, session) : loading(session)),
    revealed && state.data && lastAnswer(revealed, state.data.scope.task),
    options(session, settings),
  );
}

function useSession(name, showsSkipped) {
  const session = sessionFor(name);
  const [, redraw] = useState();
  useLayoutEffect(() => {
    session.onchange = () => redraw({});
    session.open({ showsSkipped });
    return () => (session.onchange = () => {});
  }, [showsSkipped]);
  useLayoutEffect(() => {
    addEventListener("keydown", pressByKey);
    return () => removeEventListener("keydown", pressByKey);
  }, []);
  useEffect(() => {
    // It also tells the service that this person still holds their items.
    const timer = setInterval(
      () => document.hidden || session.trouble || session.refresh(),
      REFRESH_MS,
    );
    return () => clearInterval(timer);
  }, []);
  return session;
}

function status({ queue: { waiting, skipped, judging, agreement }, showsSkipped, outbox }) {
  const isJudging = judging && judging.judged + judging.failed < judging.items;
  const cost = judging?.usage.cost_usd;
  return [
    h(
      "p.quiet.choices",
      h("span", `${counted(waiting, "item")} waiting`),
      showsSkipped
        ? linkHere("Back to all items", { show: null })
        : skipped > 0 && linkHere(`${count(skipped)} skipped`, { show: "skipped" }),
      isJudging &&
        h("span", `The judges have read ${count(judging.judged)} of ${count(judging.items)}`),
      cost > 0 && h("span", `${money(cost)} spent`),
      h("span", outbox.length > 0 ? "Saving…" : "All saved"),
    ),
    agreement && h("p.quiet", agreementText(agreement)),
    judging?.waiting && note(h("strong", "The judges are held up. "), prose(judging.waiting)),
    judging?.failed > 0 &&
      caution(`The judges failed on ${counted(judging.failed, "item")}. A fit asks them again.`),
  ];
}

function troubles(session) {
  const { trouble, refusal, outbox } = session;
  const kept =
    outbox.length > 0 && `This tab keeps ${counted(outbox.length, "answer")} until then.`;
  return [
    trouble?.problem?.retryable &&
      caution(h("strong", "Trying to reach Venire. "), prose(trouble.message), " ", kept),
    trouble &&
      !trouble.problem?.retryable && [
        failure(trouble, outbox.length > 0 && `${counted(outbox.length, "answer")} not yet saved.`),
        h("p", h("button", { onclick: () => session.refresh() }, "Try again")),
      ],
    refusal &&
      caution(
        h("strong", "One answer was not recorded. "),
        refusal.problem.code === "already_answered"
          ? "Someone else had labelled that item. To share a queue, give your name under Options."
          : prose(refusal.message),
      ),
  ];
}

/** What a person should know before answering this item. */
function standing(item, { skipsLeft, queue }) {
  const { given, uncounted, skipped, request } = item;
  if (given) return note(`You answered: ${verdictText(given.label, request.task)}. Answer again.`);
  if (uncounted === "overlap") {
    return note("Someone else has labelled this one. Your answer measures how often you agree.");
  }
  if (uncounted === "chosen") {
    return note(
      "This item was not drawn at random. Its label trains the panel, and certifies nothing.",
    );
  }
  if (uncounted || (skipsLeft < 0 && passesOver(item))) {
    return caution(
      h("strong", "This answer will not count toward the guarantee. "),
      "So many items were set aside that the rest could flatter the judges. ",
      !skipped &&
        queue?.skipped > 0 &&
        linkHere("Answer the skipped ones first", { show: "skipped" }),
    );
  }
  return skipped && note("This item was skipped before.");
}

function loading(session) {
  return [
    !session.trouble && h("p.quiet", { "aria-busy": true }, "Loading…"),
    session.past.length > 0 && h("p", undoButton(session)),
  ];
}

function nothing(name, session) {
  const { showsSkipped, queue, past } = session;
  const undo = past.length > 0 && h("p", undoButton(session));
  if (showsSkipped)
    return empty("No skipped item is left", linkHere("Go on labelling", { show: null }), undo);
  if (queue.waiting > 0)
    return empty("Nothing is left for you", "Other people hold the rest.", undo);
  const traffic = queue.enabled ? " Requests that name this calibration leave some here too." : "";
  return [
    empty(
      "Nothing is waiting",
      `Add a file of items, or send a batch's rows here.${traffic}`,
      undo,
    ),
    h(Unlabelled, { name, onqueued: () => session.refresh() }),
  ];
}

function lastAnswer({ label, agrees, evaluation }, task) {
  const said = `You said: ${verdictText(label, task)}.`;
  if (!evaluation)
    return section("Your last answer", h("p", `${said} The judges have not read it yet.`));
  const what = evaluation.status === "decided" ? "verdict" : "leaning";
  const stance =
    agrees == null
      ? "The panel did not lean."
      : `The panel's ${what} ${agrees ? "agrees" : "differs"}.`;
  return section("Your last answer", h("p", `${said} ${stance}`), drawEvaluation(evaluation));
}

function options(session, { bind }) {
  const onchange = ({ target }) => session.open({ reviewer: target.value.trim() });
  const onkeydown = ({ key, target }) => key === "Enter" && target.blur();
  const name = h("input", { defaultValue: session.reviewer, maxLength: 100, onchange, onkeydown });
  return folded(
    session.reviewer ? `Options for ${session.reviewer}` : "Options",
    h(
      "div.form",
      field("Your name", name, "so that several people can share this queue"),
      checkbox("Show what the panel said, after each answer", bind("reveal")),
      h(
        "p.quiet",
        "Once you have seen that, a change to your answer trains the panel, but the guarantee counts your first.",
      ),
    ),
  );
}
