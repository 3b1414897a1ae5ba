// Keeps part of a page up to date, and runs what its buttons ask for.

import { fill, h } from "../dom.js";
import { failure } from "./outcome.js";

const FOCUSABLE = "a, button, select, summary";

/** Draws what `load` gives, and again whenever that changes, until it `isSettled`. */
export async function live(signal, { load, draw, isSettled = () => false, seconds = 1.5 }) {
  const [trouble, content] = [h("div"), h("div")];
  let drawn, settled;

  async function refresh() {
    const data = await load();
    const text = JSON.stringify(data);
    if (text !== drawn) redraw(content, await draw(data));
    [drawn, settled] = [text, isSettled(data)];
    fill(trouble);
  }

  async function follow() {
    while (!settled) {
      await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
      if (signal.aborted) return;
      if (!document.hidden) await refresh().catch(complain);
    }
  }

  function complain(error) {
    settled = !error.problem?.retryable;
    if (settled || !trouble.firstChild)
      fill(trouble, failure(error, "What follows may be out of date. "));
  }

  await refresh();
  follow();
  return [trouble, content];
}

// A redraw must not take the focus from a keyboard user, or shut what they have opened.
function redraw(element, content) {
  const focused = element.contains(document.activeElement) ? document.activeElement : null;
  const opened = [...element.querySelectorAll("details[open] > summary")].map((s) => s.textContent);
  fill(element, content);
  for (const summary of element.querySelectorAll("summary")) {
    summary.parentElement.open ||= opened.includes(summary.textContent);
  }
  const twin = [...element.querySelectorAll(FOCUSABLE)].find(
    (each) => each.textContent === focused?.textContent,
  );
  (focused?.isConnected ? focused : twin)?.focus({ preventScroll: true });
}

/** A handler that runs `work` once at a time, and puts what it returns, or its failure, in `output`. */
export function action(output, work) {
  return async (event) => {
    event?.preventDefault();
    if (output.ariaBusy) return;
    output.ariaBusy = "true";
    try {
      fill(output, await work());
    } catch (error) {
      fill(output, failure(error));
    }
    output.ariaBusy = null;
  };
}
