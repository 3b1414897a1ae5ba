// What this tab remembers: the key, and drafts. A browser that blocks storage throws at any touch
// of it, and all then lasts until a reload.

const slotOf = (name) => `venire-${name}:${location.pathname}`;

export function recall(name) {
  return attempt(() => sessionStorage.getItem(slotOf(name)));
}

export function remember(name, text) {
  attempt(() => sessionStorage.setItem(slotOf(name), text));
}

export function forgetAll() {
  const isOurs = (slot) => slot.startsWith("venire-") && slot.endsWith(`:${location.pathname}`);
  attempt(() =>
    Object.keys(sessionStorage)
      .filter(isOurs)
      .forEach((slot) => sessionStorage.removeItem(slot)),
  );
}

function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
