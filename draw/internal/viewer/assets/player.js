// The controls that step through a trace, with the current step beside them, and the lists of steps and findings.

import { iconButton, icons } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { shortcut } from "/webui/keys.js";
import { List } from "/webui/list.js";

/** @import { Finding, Firing, Playback } from "./data.js" */

export class Player {
  #playback;
  #whereIs;
  #step = 0;
  #slider = el("input", { type: "range", min: "0", ariaLabel: "Step" });
  #position = el("span", { className: "position" });
  #current = el("div", { className: "current", ariaLive: "polite", tabIndex: 0 });
  /** @type {List<Firing | null>} */
  steps;
  /** @type {List<Finding>} */
  findings;

  /**
   * @param {Playback} playback
   * @param {(firing: Firing) => string} whereIs Names the page instance.
   * @param {(step: number, passing?: boolean) => void} go
   */
  constructor(playback, whereIs, go) {
    const { steps, findings = [] } = playback;
    const flagged = new Set(findings.map(finding => finding.step));
    this.#playback = playback;
    this.#whereIs = whereIs;
    this.steps = new List({
      label: "Steps",
      tall: true,
      row: (firing, step) => !firing ? { lead: "0", title: "Initial marking" } : {
        lead: String(step),
        title: firing.name,
        aside: firing.time && `@${firing.time}`,
        detail: [whereIs(firing), firing.binding].filter(Boolean).join(" · "),
        className: flagged.has(step) ? "flagged" : "",
      },
      choose: (_, step) => go(step),
    });
    this.steps.set([null, ...steps]);
    this.findings = new List({
      label: "Findings",
      tall: true,
      row: ({ step, title, brief }) => ({ lead: String(step), title, detail: brief, className: "flagged" }),
      choose: ({ step }, index) => {
        go(step);
        this.findings.select(index); // a step may have several
      },
    });
    this.findings.set(findings);
    this.#current.classList.toggle("roomy", findings.length > 0);

    /** @type {(key: string, label: string, icon: string, action: () => void) => HTMLElement} */
    const control = (key, label, icon, action) => {
      shortcut(key, label, action);
      return iconButton(label, icon, action);
    };
    this.#slider.max = String(steps.length);
    this.#slider.oninput = () => go(this.#slider.valueAsNumber, true);
    this.element = el("section", { className: "player", ariaLabel: "Trace" },
      el("div", { className: "toolbar" },
        el("span", { className: "ends" }, control("Home", "First step", icons.first, () => go(0))),
        control("p", "Previous step", icons.previous, () => go(this.#step - 1, true)),
        control("n", "Next step", icons.next, () => go(this.#step + 1, true)),
        el("span", { className: "ends" }, control("End", "Last step", icons.last, () => go(steps.length))),
        this.#slider,
        this.#position),
      this.#current);
  }

  /** @param {number} step */
  show(step) {
    const { steps, findings = [] } = this.#playback;
    const firing = steps[step - 1];
    const found = findings.filter(finding => finding.step === step);
    this.#step = step;
    this.#slider.value = String(step);
    this.#position.textContent = `Step ${step} of ${steps.length}`;
    this.steps.select(step);
    this.findings.select(findings.indexOf(found[0]));
    const where = firing && [this.#whereIs(firing), firing.time && `time ${firing.time}`].filter(Boolean).join(" · ");
    fill(this.#current,
      el("div", {},
        el("strong", { className: "name" }, firing?.name ?? "Initial marking"),
        where && el("span", { className: "muted where" }, ` · ${where}`)),
      ...found.map(({ text }) => el("p", { className: "notice bad" }, text)),
      firing?.binding && el("pre", { className: "binding" }, firing.binding));
  }
}
