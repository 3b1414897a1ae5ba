// The form's candidates: as many as the task takes. One that is put away keeps its text.

import { h } from "../dom.js";
import { field } from "../parts/layout.js";
import { candidateName } from "./verdict.js";

const [FEWEST_RANKED, MOST_RANKED] = [3, 8];

export function candidateFields(examples) {
  const all = Array.from({ length: MOST_RANKED }, (_, place) => candidate(examples[place] ?? ""));
  const resize = (by) => () => {
    ranked = Math.min(MOST_RANKED, Math.max(FEWEST_RANKED, ranked + by));
    arrange(task);
  };
  const buttons = h(
    "div.row",
    h("button", { type: "button", onclick: resize(1) }, "One more"),
    h("button", { type: "button", onclick: resize(-1) }, "One fewer"),
  );
  let task;
  let ranked = FEWEST_RANKED;
  const size = () => ({ compare: 2, rank: ranked })[task] ?? 1;

  function arrange(chosen) {
    task = chosen;
    buttons.hidden = task !== "rank";
    all.forEach(({ element, name, author }, place) => {
      element.hidden = place >= size();
      name.textContent = candidateName(place, task);
      author.ariaLabel = `Author of ${name.textContent}`;
    });
  }

  const valueOf = ({ output, author }) => ({
    output: output.value,
    author: author.value || undefined,
  });
  const elements = [...all.map(({ element }) => element), buttons];
  return { elements, arrange, values: () => all.slice(0, size()).map(valueOf) };
}

function candidate(value) {
  const name = h("span");
  const output = h("textarea", { rows: 2, value, dir: "auto" });
  const author = h("input.aside", { placeholder: "Its author, such as gpt-6-luna (optional)" });
  return { element: h("div", field(name, output), author), name, output, author };
}
