// How the pages of a net nest. The types mirror the package outline of the Go code.

/** @typedef {{pages: Page[], top: string, declarations: Declaration[]}} Outline */
/** @typedef {{id: string, name: string, items: Item[], instances?: Instance[]}} Page */
/** @typedef {{id: string, kind: string, name: string, text?: string, subpage?: string}} Item */
/** @typedef {{name: string, places: number[], below: Record<string, number>}} Instance */
/** @typedef {{id?: string, text: string, block?: boolean, children?: Declaration[]}} Declaration */
/** @typedef {{page: string, instance: number}} At A page by its ID, and the index of one of its instances. */
/** @typedef {{page: Page, transition: Item}} Use A substitution transition, with the page that it is on. */

export class Hierarchy {
  /** @type {Map<string, Page>} */
  pages;
  /** @type {Map<string, Use[]>} */
  #uses = new Map();

  /** @param {Page[]} pages */
  constructor(pages) {
    this.pages = new Map(pages.map(page => [page.id, page]));
    for (const page of pages) this.#uses.set(page.id, []);
    for (const page of pages) {
      for (const transition of page.items) this.#uses.get(transition.subpage)?.push({ page, transition });
    }
  }

  /**
   * Lists each page under every page that uses it, but its own subpages only once. That keeps the tree small where
   * instances are many, and finite where pages are recursive.
   */
  tree() {
    /** @type {{page: Page, depth: number}[]} */
    const rows = [];
    const opened = new Set();
    /** @type {(page: Page, depth: number) => void} */
    const grow = (page, depth) => {
      rows.push({ page, depth });
      if (opened.has(page)) return;
      opened.add(page);
      for (const id of new Set(page.items.map(item => item.subpage))) {
        if (this.pages.has(id)) grow(this.pages.get(id), depth + 1);
      }
    };
    const all = [...this.pages.values()];
    for (const page of [...all.filter(page => this.#uses.get(page.id).length === 0), ...all]) {
      if (!opened.has(page)) grow(page, 0);
    }
    return rows;
  }

  /**
   * Returns the instance that a substitution transition stands for, if its subpage exists.
   * @param {At} at
   * @param {string} transition
   * @returns {At | undefined}
   */
  below(at, transition) {
    const page = this.pages.get(at.page);
    const subpage = page?.items.find(item => item.id === transition)?.subpage;
    if (!this.pages.has(subpage)) return undefined;
    return { page: subpage, instance: page.instances?.[at.instance].below[transition] ?? 0 };
  }

  /**
   * Returns the instance above one, and the substitution transition between them.
   * @param {At} at
   * @param {string} [from] The page to prefer, where a net has no instances that would tell.
   * @returns {At & {transition: string} | undefined}
   */
  above(at, from) {
    const found = (this.#uses.get(at.page) ?? []).map(({ page, transition }) => ({
      page: page.id,
      instance: page.instances?.findIndex(({ below }) => below[transition.id] === at.instance) ?? 0,
      transition: transition.id,
    })).filter(({ instance }) => instance >= 0);
    return found.find(({ page }) => page === from) ?? found[0];
  }
}
