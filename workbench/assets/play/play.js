// The mode in which the net is played.

import { button } from "/webui/controls.js";
import { el, fill } from "/webui/dom.js";
import { onHash, readHash, replaceHash } from "/webui/hash.js";
import { coalesced } from "../api.js";
import { failureView } from "../notices.js";
import { state, watch } from "../store.js";
import { Card } from "./card.js";
import { ask } from "./game.js";
import { enabledPanel, markingPanel, statisticsPanel, Steps } from "./panels.js";
import { Player } from "./player.js";
import { toolbar } from "./toolbar.js";

/** @import { Mode, Shell } from "../shell.js" */
/** @import { Drawn, Match, PlayFrame } from "../types.js" */

/**
 * @param {Shell} shell
 * @returns {Mode}
 */
export function playMode(shell) {
  const { view, canvas } = shell;
  const card = new Card(shell);
  const player = new Player(shell, card);
  const note = el("div", { className: "play-note floating", role: "status" });
  canvas.element.append(note);
  /** @param {string} id */
  const itemOf = id => view.hierarchy.pages.get(view.at.page)?.items.find(item => item.id === id);
  /** @type {Mode} */
  const mode = {
    name: "Play",
    toolbar: toolbar(player),
    panels: [
      { side: "right", title: "Enabled", element: enabledPanel(player) },
      { side: "lower", title: "Steps", element: new Steps(player).element },
      { side: "right", title: "Marking", element: markingPanel(player) },
      { side: "lower", title: "Statistics", element: statisticsPanel() },
    ],
    tool: {
      click({ id }, event) {
        const item = itemOf(id);
        card.close();
        canvas.mark("picked", []);
        if (item?.subpage) view.navigator.down(id);
        else if (!state.play) return;
        else if (item?.kind === "place") card.showTokens({ ...view.at, id });
        else if (item?.kind !== "transition") return;
        else if (event.shiftKey) ask("mark", { id, on: !state.play.marks.includes(id) });
        else player.fire({ ...view.at, id });
      },
    },
    found(id) {
      const item = itemOf(id);
      if (!state.play || card.coversPanels) card.close();
      else if (item?.kind === "transition" && !item.subpage) card.showChoice({ ...view.at, id });
      else if (item?.kind === "place") card.showTokens({ ...view.at, id });
      else card.close();
    },
    enter: () => show(),
    leave() {
      card.close();
      show(false);
    },
  };

  function show(active = shell.mode === mode) {
    const frame = active ? state.play : null;
    canvas.mark("enabled", standIns(shell, frame?.enabled.map(({ at }) => at) ?? []));
    canvas.mark("fired", standIns(shell, frame?.last && !frame.running ? [frame.last.at] : []));
    canvas.mark("breakpoint", frame?.marks ?? []);
    fill(note, ...remarks(frame));
    const stuck = active && !state.play && state.check && !state.check.running;
    shell.notice("play", stuck && "This net cannot run as it is.", "bad",
      button("Show why", () => shell.frame.open("Problems")));
  }

  view.afterTokens = show;
  keepStepInAddress();
  searchGame(shell, player, card);
  return mode;
}

/**
 * Returns the IDs of the transitions that stand for these on the present page: themselves, or those above them.
 * @param {Shell} shell
 * @param {Drawn[]} transitions
 */
function standIns({ view }, transitions) {
  /** @type {Map<string, string | undefined>} */
  const known = new Map();
  /** @type {(at: import("/webui/outline.js").At) => string | undefined} */
  const leadingTo = at => {
    const key = `${at.instance} ${at.page}`;
    if (!known.has(key)) {
      known.set(key, undefined);
      const above = view.hierarchy.above(at);
      if (above) known.set(key, view.isHere(above) ? above.transition : leadingTo(above));
    }
    return known.get(key);
  };
  return transitions.map(at => view.isHere(at) ? at.id : leadingTo(at)).filter(Boolean);
}

/** @param {PlayFrame | null} frame */
function remarks(frame) {
  if (!frame) return [];
  const { about, note, loop, length, step, dead, final, failure } = frame;
  const lines = [
    about,
    loop > 0 && `Steps ${length - loop + 1} to ${length} can repeat for ever.`,
    note,
    dead && (final ? "Nothing is enabled. This is a final marking." : "Nothing is enabled: the marking is dead."),
    about && step === 0 && length > 0 && "Step forward to go through it.",
  ];
  return [...lines.map(line => line && el("p", {}, line)), failure && failureView(failure)];
}

function keepStepInAddress() {
  const readAddress = () => {
    const step = Number(readHash().step ?? 0);
    if (state.play && !state.play.running && Number.isSafeInteger(step) && step !== state.play.step) {
      ask("go", { step });
    }
  };
  if (readHash().step) readAddress();
  onHash(readAddress);
  watch(["play"], () => state.play && replaceHash({ step: state.play.step || undefined }));
}

/**
 * Adds tokens, enabled bindings and steps to the search. They can be millions, so it is the server that looks.
 * @param {Shell} shell
 * @param {Player} player
 * @param {Card} card
 */
function searchGame(shell, player, card) {
  const { finder } = shell;
  let offered = "";
  /** @param {Match} match */
  const go = ({ kind, at, step }) => {
    shell.choose("Play");
    shell.frame.open("Found");
    if (kind === "step") player.go({ step });
    else if (card.coversPanels) shell.view.show(at, at.id);
    else if (kind === "token") player.showTokens(at, finder.field.value.trim());
    else player.showChoice(at, finder.field.value.trim());
  };
  const update = coalesced(async () => {
    const text = finder.field.value.trim();
    if (state.play?.running) return;
    /** @type {{matches: Match[], more: boolean}} */
    const { matches, more } = text && state.play ? await ask("find", { text }) : { matches: [], more: false };
    // The place in the list is kept for as long as the matches are the same.
    const latest = JSON.stringify([text, matches]);
    if (latest === offered) return;
    offered = latest;
    const rest = { name: `More hold “${text}” than are listed`, where: "", go() {} };
    finder.offer([...matches.map(match => ({
      name: match.kind === "step" ? `${match.name} ${match.text}` : match.text,
      text: match.kind === "step" ? "" : match.name,
      where: match.kind === "step" ? `step ${match.step}` : match.kind,
      go: () => go(match),
    })), ...more ? [rest] : []]);
  });
  finder.field.addEventListener("input", () => {
    card.close();
    update();
  });
  watch(["play"], update);
}
