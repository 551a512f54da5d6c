// What the check has found: in a panel, and marked where it stands.

import { button } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { post } from "./api.js";
import { diagnosticsView, failureView } from "./notices.js";
import { state, watch } from "./store.js";

/** @import { Shell } from "./shell.js" */
/** @import { Check, Where } from "./types.js" */

export class Problems {
  #list = el("div");
  element = el("div", { className: "scroll" }, this.#list, button("Check again", () => post("check")));
  #shell;
  /**
   * The last check that came to an end. It stays in sight during the next, so that nothing flickers.
   * @type {Check | undefined}
   */
  #finished;
  #slow = 0;

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
  }

  follow() {
    watch(["check", "document", "outline"], () => this.#show());
    watch(["check"], () => this.#offerStop());
  }

  /**
   * Returns what leads to a place, unless the window cannot show it.
   * @param {Where} where
   */
  locate(where) {
    const shell = this.#shell;
    const page = where.id && state.outline.pages.find(
      ({ id, items }) => id === where.id || items.some(item => item.id === where.id));
    const declared = !page && shell.declarations.find(where);
    if (!page && !declared && !where.source && !where.id) return undefined;
    return async () => {
      if (page) {
        const instance = page.id === shell.view.at.page ? shell.view.at.instance : 0;
        await shell.view.show({ page: page.id, instance }, { id: where.id, part: where.part });
      }
      if (!shell.mode.lead?.(where) && declared) shell.declarations.show(where);
    };
  }

  #show() {
    if (state.check && !state.check.running) this.#finished = state.check;
    const { checked, failure } = this.#finished ?? {};
    const found = [...state.document.textErrors ?? [], ...checked?.diagnostics ?? []];
    const verdict = this.#finished ? "The check has found nothing wrong." : "Checking…";
    fill(this.#list, failure && failureView(failure), diagnosticsView(found),
      found.length === 0 && !failure && el("p", { className: "empty" }, verdict));
    const { frame, canvas, declarations } = this.#shell;
    /** @param {string} severity */
    const places = severity => found.filter(d => d.severity === severity).map(d => d.where ?? {});
    frame.count("Problems", places("error").length + places("warning").length + (failure ? 1 : 0));
    frame.element.classList.toggle("has-errors", places("error").length > 0 || Boolean(failure));
    for (const severity of ["error", "warning"]) {
      canvas.mark(severity, places(severity).filter(({ id }) => id).map(({ id, part }) => ({ id, part })));
    }
    declarations.markErrors(places("error"));
  }

  #offerStop() {
    const shell = this.#shell;
    clearTimeout(this.#slow);
    shell.notice("checking", null);
    if (!state.check?.running) return;
    const stop = button("Stop", () => post("stop", { job: "play" }));
    this.#slow = setTimeout(() => shell.notice("checking", "Checking the net…", "", stop), 1500);
  }
}
