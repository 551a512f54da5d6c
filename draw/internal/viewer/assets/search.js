// Search over names, inscriptions, notes and declarations.

const search = /** @type {HTMLInputElement} */ (byId("search"));
const maxListed = 200;
/** @param {string} text */
const squeeze = text => text.replace(/\s+/g, " ").trim();
/** @type {Searchable[] | null} */
let searchable = null;
/** @type {Searchable[]} */
let matches = [];
let chosen = -1;

/** @returns {Searchable[]} */
function collectSearchable() {
  const drawn = pages.flatMap(({ svg }, page) =>
    all(".place, .transition, .state, .step, .arc, .note", svg).map(element => ({
      element, page, text: squeeze(all("tspan, title", element).map(line => line.textContent).join(" ")),
    })));
  const declared = all("#declarations pre").map(element => ({ element, text: squeeze(element.textContent) }));
  // Nodes come first: a name is what people look for most.
  /** @param {Searchable} entry */
  const isNode = entry => entry.element.matches(".place, .transition, .state");
  return [...drawn.filter(isNode), ...declared, ...drawn.filter(entry => !isNode(entry))];
}

/** @param {number} index */
function choose(index) {
  matches[chosen]?.element.classList.remove("chosen");
  chosen = index;
  const { element, page } = matches[chosen];
  element.classList.add("chosen");
  all("#results button").forEach((button, i) => button.setAttribute("aria-current", String(i === chosen)));
  if (element instanceof HTMLElement) {
    for (let block = element.closest("details"); block; block = block.parentElement.closest("details")) {
      block.open = true;
    }
    element.scrollIntoView({ block: "nearest" });
  } else {
    showPage(page);
    reveal(element, 0.9);
    pick(element);
  }
}

search.oninput = () => {
  searchable ??= collectSearchable();
  for (const { element } of matches) element.classList.remove("match", "chosen");
  const wanted = squeeze(search.value).toLowerCase();
  matches = wanted ? searchable.filter(entry => entry.text.toLowerCase().includes(wanted)) : [];
  chosen = -1;
  for (const { element } of matches) element.classList.add("match");
  byId("found").textContent = wanted ? `${matches.length} found` : "";
  byId("results").replaceChildren(...matches.slice(0, maxListed).map(({ page, text }, i) =>
    listItem(`${text.slice(0, 120)} (${pages[page]?.name ?? "declaration"})`, () => choose(i))));
};

search.onkeydown = event => {
  if (event.key === "Enter" && matches.length > 0) {
    choose((event.shiftKey ? Math.max(chosen, 0) - 1 + matches.length : chosen + 1) % matches.length);
  } else if (event.key === "Escape") {
    event.preventDefault();
    view.focus();
  }
};

keys.set("/", () => { search.focus(); search.select(); });
