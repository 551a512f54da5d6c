// Puts the viewer together.

import { Canvas } from "/webui/canvas.js";
import { iconButton, icons } from "/webui/controls.js";
import { el } from "/webui/dom.js";
import { Frame, narrow } from "/webui/frame.js";
import { onHash } from "/webui/hash.js";
import { showShortcuts } from "/webui/keys.js";
import { Search } from "/webui/search.js";
import { data } from "./data.js";
import { NetView } from "./net.js";
import { StatesView } from "./states.js";

const frame = new Frame();
const canvas = new Canvas();
document.body.append(frame.element);
frame.stage.append(canvas.element);
for (const { text, details } of data.notices ?? []) {
  canvas.element.before(!details ? el("p", { className: "notice" }, text) :
    el("details", { className: "notice", open: !narrow.matches }, el("summary", {}, text), details.join("\n")));
}

const view = data.states ? new StatesView(frame, canvas, data.states) : new NetView(frame, canvas);
const search = new Search({
  entries: () => view.entries(),
  open: () => frame.open("Search"),
  leave: () => canvas.element.focus(),
});
frame.add("left", "Search", search.panel);
frame.bar.append(el("h1", {}, data.title), search.field, iconButton("Keys", icons.help, showShortcuts));

view.restore();
onHash(() => view.restore());
canvas.element.focus({ focusVisible: false });
