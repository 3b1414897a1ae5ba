// Loads what a view shows, and runs what its buttons ask for.

import { h, useLayoutEffect, useRef, useState } from "../dom.js";
import { failure } from "./outcome.js";

/**
 * Calls `load`, and again when `inputs` change. With `seconds`, it also does so that often, until
 * the data `isSettled`. `reload`, or a change of `refreshOn`, keeps the old data on show meanwhile.
 */
export function useLoad(load, inputs, { seconds, refreshOn, isSettled = () => false } = {}) {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState({});
  const [round, setRound] = useState(0);

  useLayoutEffect(() => {
    let isWanted = true;
    let timer;
    const again = () => {
      if (seconds) timer = setTimeout(() => (document.hidden ? again() : ask()), seconds * 1000);
    };
    async function ask() {
      try {
        const data = await load();
        if (!isWanted) return;
        setState({ key, data });
        if (!isSettled(data)) again();
      } catch (error) {
        if (!isWanted) return;
        setState((old) => ({ key, error, data: old.key === key ? old.data : undefined }));
        if (error.problem?.retryable) again();
      }
    }
    ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, round, refreshOn]);

  const { data, error } = state.key === key ? state : {};
  return { data, error, reload: () => setRound((last) => last + 1) };
}

/** Draws the data of a `useLoad`, or that it is awaited, and why it could not be had. */
export function loaded({ data, error, reload }, draw) {
  const hasData = data !== undefined;
  return [
    error && [
      failure(error, hasData && "What follows may be out of date. "),
      h("p", h("button", { type: "button", onclick: reload }, "Try again")),
    ],
    hasData ? [draw(data)] : !error && h("p.quiet", { "aria-busy": true }, "Loading…"),
  ];
}

/**
 * Gives the properties of an element that takes the focus when `place` changes. The link that led
 * there has left the page, and a keyboard user would otherwise start again from the top.
 */
export function useArrival(place, { isFirstToo = false } = {}) {
  const ref = useRef();
  const hasMoved = useRef(isFirstToo);
  useLayoutEffect(() => {
    if (hasMoved.current) ref.current.focus();
    hasMoved.current = true;
  }, [place]);
  return { ref, tabIndex: -1 };
}

/** Runs `work` once at a time. `run` may be an event's handler. */
export function useAction(work) {
  const [state, setState] = useState({});
  const isRunning = useRef(false);

  async function run(...given) {
    given[0]?.preventDefault?.();
    if (isRunning.current) return;
    isRunning.current = true;
    setState({ isBusy: true });
    try {
      setState({ result: await work(...given) });
    } catch (error) {
      setState({ error });
    }
    isRunning.current = false;
  }
  return { ...state, run, reset: () => setState({}) };
}

/** A button that keeps its failure on show. With `confirm`, it asks that question first. */
export function ActionButton({ work, primary, confirm: question, label, children }) {
  const { run, isBusy, error } = useAction(() => (!question || confirm(question)) && work());
  const properties = { type: "button", onclick: run, "aria-busy": isBusy, "aria-label": label };
  const tag = primary ? "button.primary" : question ? "button.grave" : "button";
  return [h(tag, properties, children), error && failure(error)];
}
