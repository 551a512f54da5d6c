// The panel of what is selected, or of the page if nothing is.

import { button } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { counted } from "../widgets.js";
import { addPage, canConnect, connectSelected, copy, duplicate, moveToSubpage, paste } from "./commands.js";
import { isNode, textOf } from "./editor.js";
import { PartField } from "./field.js";
import { arrange, capital, Choice, NameField, Parts, row } from "./widgets.js";

/** @import { Editor } from "./editor.js" */
/** @import { Drawn, Edit, Handle } from "./types.js" */

/** @type {Record<string, string>} */
const examples = {
  "colour set": "UNIT", "initial marking": "1`x ++ 2`y", guard: "[x > 0]", delay: "@+5", priority: "1000",
  "code segment": "input (x); output (y); action …", inscription: "x",
};
const arcKinds = [
  ["input", "Place to transition"], ["output", "Transition to place"], ["double", "Both ways"],
  ["inhibitor", "Inhibitor"], ["reset", "Reset"],
];
const portKinds = [["", "None"], ["In", "In"], ["Out", "Out"], ["I/O", "In and out"]];

export class Inspector {
  element = el("div", { className: "scroll inspector" });
  #title = el("h3", { ariaLive: "polite" });
  #faults = el("div", { className: "faults" });
  #actions = el("div", { className: "line" });
  #editor;
  /** @type {Handle | undefined} */
  #subject;
  /** @type {Parts<string, {field: PartField, element: HTMLElement}>} */
  #fields = new Parts();
  /** @type {Parts<string, Choice>} */
  #choices = new Parts();
  /** @type {Parts<string, HTMLButtonElement>} */
  #buttons = new Parts();
  #fusion;
  #pageName;
  #fusionNames = el("datalist", { id: "fusion-sets" });

  /** @param {Editor} editor */
  constructor(editor) {
    this.#editor = editor;
    this.#pageName = new NameField("Page name", text =>
      this.#make(() => ({ setText: { id: editor.page, part: "name", text } })));
    this.#fusion = new NameField("Fusion set", set => {
      const places = editor.selection;
      this.#make(() => ({ fuse: { ids: places.map(({ id }) => id), set } }));
    });
    this.#fusion.input.placeholder = "None";
    this.#fusion.input.setAttribute("list", this.#fusionNames.id);
    this.#fusion.element.append(this.#fusionNames);
    editor.onChange(() => this.#draw());
  }

  /** @param {{part?: string, line?: number, column?: number}} where */
  focus(where) {
    this.#fields.values().find(({ field }) => field.input.ariaLabel === capital(where.part ?? ""))?.field.focus(where);
  }

  /** @param {() => Edit} edit */
  #make(edit) {
    return this.#editor.apply(() => [edit()]);
  }

  #draw() {
    const { selected } = this.#editor;
    const subject = selected.length === 1 ? this.#editor.handle(selected[0].id) : undefined;
    if (subject !== this.#subject) {
      this.#fields = new Parts();
      this.#choices = new Parts();
    }
    this.#subject = subject;
    const rows = subject ? this.#ofObject(selected[0]) : selected.length > 0 ? this.#ofSeveral() : this.#ofPage();
    if (selected.length > 0 && selected.every(({ kind, port }) => kind === "place" && !port)) {
      fill(this.#fusionNames, ...this.#editor.form.fusions.map(name => new Option(name)));
      rows.push(this.#fusion.show(selected.every(p => p.fusion === selected[0].fusion) && selected[0].fusion || ""));
    }
    arrange(this.#actions,
      this.#offers().map(([label, action]) => this.#buttons.get(label, () => button(label, action))));
    arrange(this.element, [this.#title, ...subject ? [this.#faults] : [], ...rows, this.#actions]);
    for (const parts of [this.#fields, this.#choices, this.#buttons]) parts.sweep();
  }

  /** @param {string} title */
  #entitle(title) {
    if (this.#title.textContent !== title) this.#title.textContent = title;
  }

  /**
   * @param {string} label
   * @param {(value: string) => Edit} edit
   * @param {string} [key]
   */
  #choice(label, edit, key = label) {
    return this.#choices.get(key, () => new Choice(label, value => this.#make(() => edit(value))));
  }

  #ofPage() {
    const { form, page } = this.#editor;
    this.#entitle("Page");
    const time = this.#choice("Model time", real => ({ setRealTime: { real: real === "true" } }));
    return [
      this.#pageName.show(form.pages.find(({ id }) => id === page)?.name ?? ""),
      time.show([["false", "Whole numbers"], ["true", "Real numbers"]], String(form.realTime)),
    ];
  }

  /** @returns {HTMLElement[]} */
  #ofSeveral() {
    this.#entitle(counted(this.#editor.selected.length, "object"));
    return [];
  }

  /** @param {Drawn} object */
  #ofObject(object) {
    const editor = this.#editor;
    const handle = this.#subject;
    /** @param {string} id */
    const nameOf = id => textOf(editor.objects.get(id), "name");
    const ends = [object.place, object.transition].map(nameOf);
    if (object.arcKind === "output") ends.reverse();
    this.#entitle(`${capital(object.kind)} ${object.kind === "arc" ? `from ${ends.join(" to ")}` : nameOf(object.id)}`);
    const general = editor.diagnostics.filter(({ where, severity }) =>
      where?.id === object.id && severity !== "info" && !object.fields.some(({ part }) => part === where.part));
    fill(this.#faults, ...general.map(({ severity, message }) => el("p", { className: severity }, message)));
    const rows = object.fields.map(({ part, text }) => {
      const { field, element } = this.#fields.get(part, () => {
        const label = capital(part);
        const field = new PartField(editor, handle, part,
          { label, placeholder: examples[part], lines: part === "code segment" });
        return { field, element: row(label, field.element) };
      });
      field.update(text);
      return element;
    });
    if (object.kind === "arc") {
      rows.push(this.#choice("Kind", kind => ({ setArcKind: { id: handle.id, kind } })).show(arcKinds, object.arcKind));
    } else if (object.kind === "place" && !object.fusion) {
      const choice = this.#choice("Port", port => ({ setPort: { id: handle.id, port } }));
      rows.push(choice.show(portKinds, object.port ?? ""));
    } else if (object.kind === "transition") {
      rows.push(...this.#ofSubpage(object));
    }
    return rows;
  }

  /** @param {Drawn} transition */
  #ofSubpage({ subpage = "", ports = [] }) {
    const { form } = this.#editor;
    const handle = this.#subject;
    const none = ["", "None"];
    const pages = form.pages.filter(({ above }) => !above).map(({ id, name }) => [id, name]);
    const places = ports.length === 0 ? []
      : form.objects.filter(({ kind }) => kind === "place").map(place => [place.id, textOf(place, "name")]);
    return [
      this.#choice("Subpage", page => ({ setSubpage: { id: handle.id, page } })).show([none, ...pages], subpage),
      ...ports.map(({ id, name, port, socket }) =>
        this.#choice(`Socket of ${name} (${port})`,
          chosen => ({ assignSocket: { transition: handle.id, port: id, socket: chosen } }), `${id} ${name} ${port}`)
          .show([none, ...places], socket)),
    ];
  }

  /** @returns {[string, () => void][]} */
  #offers() {
    const editor = this.#editor;
    const { selected, form } = editor;
    const [only] = selected.length === 1 ? selected : [];
    const bare = selected.length === 0;
    /** @type {[boolean, string, () => void][]} */
    const all = [
      [bare, "New page", () => addPage(editor)],
      [bare && form.objects.length > 0, "Tidy up", async () => {
        await this.#make(() => ({ tidy: { page: editor.page } }));
        editor.canvas.camera.fit();
      }],
      [bare && form.pages.length > 1, "Delete page", () => this.#make(() => ({ delete: { ids: [editor.page] } }))],
      [Boolean(only?.subpage), "Open subpage", () => editor.shell.view.navigator.down(editor.selectedIds[0])],
      [Boolean(only?.bends), "Straighten", () => this.#make(() => ({ bend: { id: editor.selectedIds[0] } }))],
      [canConnect(editor), "Connect", () => connectSelected(editor)],
      [selected.some(({ kind }) => kind === "transition"), "Move to a subpage", () => moveToSubpage(editor)],
      [selected.some(isNode), "Duplicate", () => duplicate(editor)],
      [selected.some(({ at }) => at), "Copy", () => copy(editor)],
      [editor.canPaste, "Paste", () => paste(editor)],
    ];
    return all.filter(([offered]) => offered).map(([, label, action]) => [label, action]);
  }
}
