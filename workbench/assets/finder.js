// The search over the net, and over whatever the modes add.

import { entriesOf, Search } from "/webui/search.js";
import { state, watch } from "./store.js";

/** @import { Entry } from "/webui/search.js" */
/** @import { Shell } from "./shell.js" */

export class Finder {
  #shell;
  #search;
  #listed = false;
  /** @type {Entry[]} */
  #further = [];

  /** @param {Shell} shell */
  constructor(shell) {
    this.#shell = shell;
    this.#search = new Search({
      entries: () => [...this.#ofNet(), ...this.#further],
      open: () => this.#open(),
      leave: () => shell.canvas.element.focus(),
    });
    this.field = this.#search.field;
    watch(["outline"], () => this.#search.refresh());
  }

  /**
   * Sets the entries that are not part of the net as it is drawn.
   * @param {Entry[]} entries
   */
  offer(entries) {
    if (entries.length + this.#further.length === 0) return;
    this.#further = entries;
    this.#search.refresh();
  }

  /** The panel is there for as long as the field has a text. */
  #open() {
    const { frame } = this.#shell;
    const wanted = this.field.value !== "";
    if (wanted && !this.#listed) frame.add("left", "Found", this.#search.panel);
    if (wanted) frame.open("Found");
    else frame.remove("Found");
    this.#listed = wanted;
  }

  #ofNet() {
    const shell = this.#shell;
    return entriesOf(state.outline, async (page, item) => {
      const { at } = shell.view;
      await shell.view.show({ page: page.id, instance: page.id === at.page ? at.instance : 0 }, item?.id);
      if (item) shell.mode.found?.(item.id);
    }, declaration => shell.declarations.show(declaration));
  }
}
