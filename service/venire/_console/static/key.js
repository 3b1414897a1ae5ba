// Asks for the API key, and keeps it for as long as this tab lives.

const SLOT = `venire-key:${location.pathname}`;
const dialog = document.getElementById("key-prompt");
const input = dialog.querySelector("input");
const forget = document.getElementById("forget-key");

let key = withStorage((storage) => storage.getItem(SLOT));
let asking = null;

forget.hidden = !key;
forget.onclick = () => {
  withStorage((storage) => storage.removeItem(SLOT));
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
  withStorage((storage) => storage.setItem(SLOT, key));
  return true;
}

// A browser that blocks storage throws at any touch of it. The key then lasts until a reload.
function withStorage(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null;
  }
}
