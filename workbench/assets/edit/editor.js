// The state of editing: what the page holds and what is selected. Edits go to the server from here, one at a time.

import { coalesced, post } from "../api.js";
import { state, watch } from "../store.js";

/** @import { Shell } from "../shell.js" */
/** @import { Diagnostic } from "../types.js" */
/** @import { Drawn, Edit, Form, Handle, Result } from "./types.js" */

/**
 * Batches that make one step of undo. Each replaces the one before, and so has the IDs that the first had.
 * @typedef {object} Series
 * @property {string} merge
 * @property {number} revision
 * @property {Map<Handle, string>} ids
 * @property {Record<string, string>} renamed By the latest batch.
 */

export class Editor {
  /** @type {Form} */
  form = {
    revision: 0, realTime: false, pages: [], objects: [], fusions: [], declarations: [], monitors: [], monitorKinds: [],
  };
  /** @type {Map<string, Drawn>} */
  objects = new Map();
  /** @type {Handle[]} */
  selection = [];
  /**
   * Those of the last check that has ended.
   * @type {Diagnostic[]}
   */
  diagnostics = [];
  active = false;
  /** This window has copied something. */
  canPaste = false;
  /** @type {Set<Handle>} */
  #handles = new Set();
  /** @type {Set<() => void>} */
  #listeners = new Set();
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #jobs = 0;
  #working = false;
  #formPage = "";

  /** @param {Shell} shell */
  constructor(shell) {
    this.shell = shell;
    this.canvas = shell.canvas;
    shell.view.onDraw(() => this.#working || this.load());
    watch(["check"], () => {
      if (state.check?.running) return;
      this.diagnostics = state.check?.checked?.diagnostics ?? [];
      this.tell();
    });
  }

  get page() {
    return this.shell.view.at.page;
  }

  /** The selected objects, in the order in which they were chosen. */
  get selected() {
    return this.selection.map(({ id }) => this.objects.get(id)).filter(Boolean);
  }

  get selectedIds() {
    return this.selected.map(({ id }) => id);
  }

  /** @param {string} id */
  handle(id) {
    for (const handle of this.#handles) {
      if (handle.id === id) return handle;
    }
    const handle = { id };
    this.#handles.add(handle);
    return handle;
  }

  /** @param {string[]} ids */
  select(ids) {
    this.selection = [...new Set(ids)].map(id => this.handle(id));
    this.canvas.mark("picked", []);
    this.tell();
  }

  /** @param {string} id */
  toggle(id) {
    const ids = this.selectedIds;
    this.select(ids.includes(id) ? ids.filter(other => other !== id) : [...ids, id]);
  }

  /**
   * Calls a listener when the net, the selection or the diagnostics have changed.
   * @param {() => void} listener
   */
  onChange(listener) {
    this.#listeners.add(listener);
  }

  tell() {
    // During a job, handles may have IDs that the form has yet to get.
    if (!this.active || this.#working) return;
    this.canvas.mark("selected", this.selectedIds);
    for (const listener of this.#listeners) listener();
  }

  /** Brings the form up to date with the window. */
  load = coalesced(async () => {
    const { page } = this;
    if (!this.active || page === this.#formPage && this.form.revision >= state.document.revision) return;
    this.form = await post("form", { page });
    this.#formPage = page;
    this.objects = new Map(this.form.objects.map(object => [object.id, object]));
    this.tell();
  });

  /**
   * Does something after all that was asked for before, and then shows the net as it has become.
   * @template Value
   * @param {() => Promise<Value>} job
   */
  inTurn(job) {
    this.#jobs++;
    this.canvas.element.ariaBusy = "true";
    const done = this.#queue.then(async () => {
      this.#working = true;
      try {
        return await job();
      } finally {
        await this.shell.refresh().then(this.load).finally(() => {
          this.#working = false;
          this.canvas.element.ariaBusy = String(--this.#jobs > 0);
          this.tell();
        });
      }
    });
    // The caller's promise is another, so that a refusal which nobody catches is still shown.
    this.#queue = done.catch(() => {});
    return done.then(value => value);
  }

  /**
   * Makes edits as one step of undo, and resolves to the IDs of what they have added.
   * @param {() => Edit[]} make Called when it is their turn, so that it sees the IDs of that time.
   */
  apply(make) {
    return this.inTurn(() => this.send(make(), this.startSeries()));
  }

  /** @returns {Series} */
  startSeries() {
    const ids = new Map([...this.#handles].map(handle => [handle, handle.id]));
    const revision = this.active ? this.form.revision : state.document.revision;
    return { merge: crypto.randomUUID(), revision, ids, renamed: {} };
  }

  /**
   * Must be called in turn.
   * @param {Edit[]} edits
   * @param {Series} series
   */
  async send(edits, series) {
    if (edits.length === 0) return [];
    const { page } = this;
    /** @type {Result} */
    const result = await post("edit", { edits, merge: series.merge, revision: series.revision });
    const first = new Map(Object.entries(series.renamed).map(([from, to]) => [to, from]));
    const renamed = new Map(Object.entries(result.renamed ?? {}));
    series.renamed = result.renamed ?? {};
    for (const handle of this.#handles) {
      if (!series.ids.has(handle)) series.ids.set(handle, first.get(handle.id) ?? handle.id);
      handle.id = renamed.get(series.ids.get(handle)) ?? series.ids.get(handle);
    }
    if (renamed.get(page)) {
      await this.shell.refresh();
      await this.shell.view.show({ page: renamed.get(page), instance: 0 }, undefined, true);
    }
    return result.created ?? [];
  }
}

/** @param {Drawn | undefined} object */
export function isNode(object) {
  return object?.kind === "place" || object?.kind === "transition";
}

/**
 * @param {{fields: import("./types.js").Field[]} | undefined} object
 * @param {string} part
 */
export function textOf(object, part) {
  return object?.fields.find(field => field.part === part)?.text ?? "";
}
