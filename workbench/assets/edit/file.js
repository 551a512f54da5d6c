// What concerns the file as a whole, in every mode: undo, saving, export, and word of conflicts and recovered work.

import { button, dialog, iconButton } from "/webui/controls.js";
import { el } from "/webui/dom.js";
import { shortcut } from "/webui/keys.js";
import { post } from "../api.js";
import { diagnosticsView } from "../notices.js";
import { state, watch } from "../store.js";
import { download, field, stem } from "../widgets.js";

/** @import { Diagnostic } from "../types.js" */
/** @import { Editor } from "./editor.js" */

/** @param {Editor} editor */
export function addFileActions(editor) {
  const { shell } = editor;
  /** @param {string} path */
  const ask = path => editor.inTurn(() => post(path));
  const undo = () => editor.inTurn(async () => state.document.canUndo && post("undo"));
  const redo = () => editor.inTurn(async () => state.document.canRedo && post("redo"));
  const undoButton = iconButton("Undo", "M5.5 3 2.5 6l3 3M2.5 6h7a3.5 3.5 0 0 1 0 7H6", undo);
  const redoButton = iconButton("Redo", "M10.5 3l3 3-3 3M13.5 6h-7a3.5 3.5 0 0 0 0 7H10", redo);
  const more = iconButton("Save as or export", "M8 2.5V10M5 7l3 3 3-3M3 11v2.5h10V11", () => chooseOutput(editor));
  shell.actions.append(undoButton, redoButton, button("Save", () => save(editor), "quiet"), more);
  shortcut("Ctrl+z", "Undo", undo);
  shortcut("Ctrl+Shift+z", "Redo", redo);
  shortcut("Ctrl+y", "Redo", redo);
  shortcut("Ctrl+s", "Save", () => save(editor));

  let shown = "";
  watch(["document"], () => {
    const { canUndo, canRedo, conflict, recovered, problem, name } = state.document;
    undoButton.disabled = !canUndo;
    redoButton.disabled = !canRedo;
    // Buttons that were drawn anew would lose the focus.
    const latest = JSON.stringify([conflict, recovered, problem, name]);
    if (latest === shown) return;
    shown = latest;
    shell.notice("file", problem, "bad");
    shell.notice("conflict", conflict && `${name} has changed on disk, and you have unsaved work.`, "bad",
      button("Keep mine", () => ask("keep-mine")), button("Take the file", () => ask("revert")));
    shell.notice("recovered", recovered && !conflict && "Work that you had not saved is back.", "good",
      button("Keep it", () => ask("keep-recovered")), button("Discard it", () => ask("revert")));
  });
}

/**
 * @param {Editor} editor
 * @param {{name?: string, replace?: boolean}} [as]
 */
async function save(editor, as = {}) {
  /** @type {{needsName: boolean, exists: boolean}} */
  const { needsName, exists } = await editor.inTurn(() => post("save", as));
  if (needsName) {
    await saveAs(editor, `${state.document.name} cannot be written again without loss, so it is left as it is.`);
  } else if (exists && await dialog("Replace the file?", `${as.name} exists.`, ["Cancel", "Replace"]) === "Replace") {
    await save(editor, { ...as, replace: true });
  }
}

/**
 * @param {Editor} editor
 * @param {string} [reason]
 */
async function saveAs(editor, reason) {
  const name = el("input", { value: `${stem(state.document.name)}.cpn`, required: true, autocapitalize: "off" });
  const body = el("div", {}, reason && el("p", {}, reason), field("Name, ending in .cpn, .pnml or .cpnx", name));
  if (await dialog("Save as", body, ["Save", "Cancel"]) === "Save") await save(editor, { name: name.value.trim() });
}

/** @param {Editor} editor */
async function chooseOutput(editor) {
  /** @type {{target: string, title: string, extension: string}[]} */
  const targets = await post("targets");
  const formats = el("select", { ariaLabel: "Format" },
    ...targets.map(({ title, extension }) => new Option(`${title} (${extension})`)));
  const body = el("div", {}, field("Format", formats),
    el("p", { className: "muted" }, "Export hands a copy to your browser. Save as goes on with another file."));
  const choice = await dialog("Export", body, ["Export", "Save as…", "Cancel"]);
  if (choice === "Save as…") await saveAs(editor);
  if (choice !== "Export") return;
  const { target, title, extension } = targets[formats.selectedIndex];
  // Edits that are on their way come first, but those that follow need not wait for an unfolding.
  await editor.inTurn(async () => {});
  editor.shell.notice("export", `Exporting as ${title}…`);
  /** @type {Promise<{content: string, losses: Diagnostic[] | null}>} */
  const exported = post("export", { target });
  const { content, losses } = await exported.finally(() => editor.shell.notice("export", null));
  download(stem(state.document.name) + extension, Uint8Array.from(atob(content), letter => letter.charCodeAt(0)));
  if (losses?.length) dialog("What the export lacks", el("div", { className: "losses" }, diagnosticsView(losses)));
}
