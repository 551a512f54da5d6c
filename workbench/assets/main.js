// Puts the window together.

import { analyseMode } from "./analyse/analyse.js";
import { editMode } from "./edit/edit.js";
import { showRefusals } from "./notices.js";
import { playMode } from "./play/play.js";
import { Shell } from "./shell.js";
import { startPage } from "./start.js";
import { catchUp, follow, state } from "./store.js";

showRefusals();
await catchUp();
follow();
if (state.document) {
  const shell = new Shell();
  shell.start([editMode(shell), playMode(shell), analyseMode(shell)]);
} else {
  document.body.append(await startPage());
}
