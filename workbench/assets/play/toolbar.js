// The controls of the game.

import { button, dialog, icon, iconButton, icons } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { shortcut } from "/webui/keys.js";
import { state, watch } from "../store.js";
import { checkbox, counted, download, field, stem } from "../widgets.js";
import { ask, onBusy, stop } from "./game.js";

/** @import { Player } from "./player.js" */

const pictures = {
  run: "M4.5 2.8v10.4L13 8z",
  stop: "M4 4h8v8H4z",
  more: "M3 8h.1M8 8h.1M13 8h.1",
};

/** @param {Player} player */
export function toolbar(player) {
  const back = [
    iconButton("To the initial marking", icons.first, () => player.go({ step: 0 })),
    iconButton("Step back", icons.previous, () => player.go({ by: -1 })),
  ];
  const next = iconButton("Step forward, or fire at random", icons.next, () => player.next());
  const last = iconButton("To the last step", icons.last, () => player.go({ step: state.play.length }));
  const lengths = [10, 100, 1000, 10_000, 100_000, 1_000_000];
  const steps = el("select", { ariaLabel: "Length of a run" },
    ...lengths.map(length => new Option(counted(length, "step"), String(length), false, length === 100)));
  const run = runButton(() => player.run(Number(steps.value)));
  const position = el("span", { className: "position grow", role: "status" });
  const more = iconButton("Breakpoints, seed, save and load", pictures.more, () => showMore(player));
  watch(["play"], () => {
    const frame = state.play;
    const still = frame && !frame.running;
    for (const control of back) control.disabled = !still || frame.step === 0;
    next.disabled = !still || frame.dead && frame.step === frame.length;
    last.disabled = !still || frame.step === frame.length;
    more.disabled = !still;
    fill(position,
      frame && el("b", {}, `Step ${frame.step.toLocaleString("en")}`),
      frame?.length > frame?.step && ` of ${frame.length.toLocaleString("en")}`,
      frame?.time && el("span", { className: "muted" }, ` · time ${frame.time}`));
  });
  /** @type {(key: string, does: string, control: HTMLButtonElement) => void} */
  const key = (key, does, control) => shortcut(key, does, () => player.active && control.click());
  key(",", "Step back", back[1]);
  key(".", "Step forward, or fire at random", next);
  key("r", "Run on, or stop", run);
  shortcut("Shift+click", "Set or clear a breakpoint on a transition");
  return el("div", { className: "toolbar player" }, ...back, next, last, position, run, steps, more);
}

/**
 * Returns a button that starts a run, and that stops whatever keeps the game busy.
 * @param {() => void} start
 */
function runButton(start) {
  let slow = false;
  let timer = 0;
  const stops = () => slow || state.play?.running;
  const element = button("", () => stops() ? stop() : start(), "primary");
  const show = () => {
    const label = stops() ? "Stop" : "Run";
    if (element.textContent !== label) fill(element, icon(stops() ? pictures.stop : pictures.run), label);
    element.disabled = !stops() && (!state.play || state.play.dead);
  };
  onBusy(busy => {
    clearTimeout(timer);
    slow = false;
    show();
    if (!busy) return;
    timer = setTimeout(() => {
      slow = true;
      show();
    }, 400);
  });
  watch(["play"], show);
  return element;
}

/** @param {Player} player */
function showMore(player) {
  const seed = el("input", { value: state.play.seed, inputMode: "numeric" });
  const file = el("input", { type: "file", hidden: true });
  const close = () => file.closest("dialog")?.close();
  file.onchange = async () => {
    close();
    await ask("load", { report: await file.files[0].text(), about: file.files[0].name });
  };
  const save = async () => download(`${stem(state.document.name)}-run.txt`, await ask("save"));
  const restart = () => {
    close();
    return ask("restart", { seed: seed.value.trim() });
  };
  seed.onkeydown = event => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    restart();
  };
  return dialog("This run", el("div", { className: "run-options" },
    el("h3", {}, "Simulation report"),
    el("div", { className: "line" }, button("Save the run", save), button("Load a run", () => file.click()), file),
    el("h3", {}, "Random numbers"),
    el("div", { className: "line" }, field("Seed", seed), button("Start again", restart)),
    el("h3", {}, "Breakpoints"),
    el("p", { className: "muted" }, "A run stops at the net's breakpoint monitors, and when one of these has fired."),
    el("div", { className: "breakpoints" }, ...breakpoints(player.shell.view.at.page))));
}

/**
 * Lists the transitions of a page, and those elsewhere that have a breakpoint.
 * @param {string} shown
 */
function breakpoints(shown) {
  const { marks } = state.play;
  return state.outline.pages.flatMap(page => page.items
    .filter(({ id, kind, subpage }) => kind === "transition" && !subpage && (page.id === shown || marks.includes(id)))
    .map(({ id, name }) => {
      const box = el("input", { checked: marks.includes(id), onchange: () => ask("mark", { id, on: box.checked }) });
      return checkbox(page.id === shown ? name : `${page.name}'${name}`, box);
    }));
}
