// A page with a canvas, and a tool that drags places and notes what it is told.

import { Canvas } from "/webui/canvas.js";
import { dialog } from "/webui/controls.js";
import { Frame } from "/webui/frame.js";
import { MarkingOverlay } from "/webui/marking.js";

const frame = new Frame();
const canvas = new Canvas();
const told = [];
const rounded = ({ x, y }) => `${Math.round(x / 10) * 10 + 0},${Math.round(y / 10) * 10 + 0}`;
canvas.tool = {
  press: ({ kind }) => kind === "place" && {
    move() {},
    end: point => told.push(`drop ${rounded(point)}`),
    cancel: () => told.push("cancel"),
  },
  click: ({ kind, id, part = "" }) => told.push(`click ${kind} ${id} ${part}`.trim()),
  doubleClick: ({ id }) => told.push(`double ${id}`) > 0,
};
frame.stage.append(canvas.element);
document.body.append(frame.element);

const { pictures, markings } = await (await fetch("data")).json();
Object.assign(window, { canvas, dialog, told, pictures, markings, overlay: new MarkingOverlay(canvas) });
