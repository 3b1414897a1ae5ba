// Requests to paste into a shell, aimed at this service.

import { announce, h, useRef, useState } from "../dom.js";
import { currentKey } from "../key.js";

/** The command that asks for this evaluation. */
export function curl(request) {
  return [
    `curl ${forShell(new URL("v1/evaluations", location.href).href)}`,
    currentKey() && '-H "Authorization: Bearer $VENIRE_API_KEY"',
    `--json ${forShell(JSON.stringify(request))}`,
  ]
    .filter(Boolean)
    .join(" \\\n  ");
}

export function copyable(text) {
  return h(Copyable, { text });
}

function Copyable({ text }) {
  const [copied, setCopied] = useState();
  const block = useRef();
  // Over plain HTTP there is no `navigator.clipboard`, but a selection can be copied.
  const copy = () => {
    getSelection().selectAllChildren(block.current);
    if (!document.execCommand("copy")) return;
    setCopied(text);
    announce("Copied");
  };
  return h(
    "div.copyable",
    h("pre", { ref: block }, text),
    h("button", { type: "button", onclick: copy }, copied === text ? "Copied" : "Copy"),
  );
}

function forShell(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
