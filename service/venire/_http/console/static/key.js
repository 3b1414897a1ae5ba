// Asks for the API key, and keeps it for as long as this tab lives.

import { forgetAll, recall, remember } from "./storage.js";

const dialog = document.getElementById("key-prompt");
const input = dialog.querySelector("input");
const forget = document.getElementById("forget-key");

let key = recall("key");
let asking = null;

forget.hidden = !key;
forget.onclick = () => {
  forgetAll();
  location.reload(); // so that nothing fetched under the key stays on the page
};

export function currentKey() {
  return key;
}

/** Resolves to whether there is another key to try. Requests refused together share one prompt. */
export async function replaceKey(refused) {
  if (key !== refused) return true;
  asking ??= ask().finally(() => (asking = null));
  return asking;
}

async function ask() {
  document.getElementById("key-reason").textContent = key
    ? "That key was refused. Enter another."
    : "Enter the key that your programs send as a bearer token.";
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  const typed = input.value.trim();
  input.value = "";
  if (dialog.returnValue !== "use") return false;
  key = typed;
  forget.hidden = false;
  remember("key", key);
  return true;
}
