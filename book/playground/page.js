// Joins the page's controls to the engine. Whatever is said about an input comes from the library.
"use strict";

const TYPING_PAUSE_MS = 300;
const LONG_WORK_MS = 250;
/** Pixels: enough for a headline and the start of the loop. */
const LEAST_IN_SIGHT = 300;
/** A text area takes seconds to lay out a paste much longer than this, so such a paste is added as a file. */
const LONGEST_SHOWN_PASTE = 500_000;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 */
function byId(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`the page lacks #${id}`);
}

/** @param {string} id */
const part = (id) => byId(id, HTMLElement);
/** @param {string} id */
const input = (id) => byId(id, HTMLInputElement);

const paste = byId("paste", HTMLTextAreaElement);
const progress = byId("progress", HTMLProgressElement);
const examples = [...document.querySelectorAll("[data-example]")];
const evidence = new Evidence(
  { list: part("evidence"), chip: byId("chip", HTMLTemplateElement), roots: byId("root", HTMLSelectElement), add: part("pick-files") },
  () => {
    // The user's own files have nothing to do with an example.
    if (showsExample()) paste.value = "";
    explain({ guessedBefore: guesses, reveal: true });
  },
);
const engine = new Engine((share) => (share < 1 ? (progress.value = share) : progress.removeAttribute("value")));

/** How many waits the explanation on show guesses. */
let guesses = 0;
let typingTimer = 0;
let longWorkTimer = 0;
let isWorking = false;

const NOTICES = ["result", "error", "working", "cancelled"];

/**
 * @param {"result" | "error" | "working" | "cancelled" | "nothing"} shown
 * @param {string} [announcement] For a screen reader.
 */
function show(shown, announcement = "") {
  clearTimeout(longWorkTimer);
  isWorking = shown === "working";
  const losesFocus = NOTICES.some((id) => id !== shown && part(id).contains(document.activeElement));
  for (const id of NOTICES) part(id).hidden = id !== shown;
  part("result").ariaBusy = "false";
  part("announcement").textContent = announcement;
  const next = { result: "result", error: "error", working: "cancel", cancelled: "again", nothing: "paste" }[shown];
  if (losesFocus) part(next).focus({ preventScroll: true });
}

/** @param {string[]} notes */
function showNotes(notes) {
  part("notes").replaceChildren(...notes.map((note) => Object.assign(document.createElement("li"), { textContent: note })));
}

/** @param {string} message */
function showError(message) {
  part("error").textContent = message;
  show("error");
}

/** @param {Explanation} explanation */
function showExplanation({ folder, notes, error, report }) {
  if (folder) evidence.showUse(folder);
  showNotes(notes);
  guesses = report?.guesses ?? 0;
  if (error) return showError(error);
  if (!report) return show("nothing", notes.join(" "));
  part("view").innerHTML = report.view;
  part("settled").textContent = report.settled;
  part("markdown").dataset.copy = encodeURIComponent(report.markdown);
  show("result", [report.headline, report.settled, ...notes].join(" ").trim());
}

/** Scrolls to what the page has to say, if little of it is in sight, as on a phone. */
function revealAnswer() {
  const answer = ["notes", ...NOTICES].map(part).find((element) => element.offsetHeight > 0);
  const room = (visualViewport?.height ?? innerHeight) - (answer?.getBoundingClientRect().top ?? 0);
  if (room >= LEAST_IN_SIGHT) return;
  // The keyboard of a touch screen would cover the answer.
  if (matchMedia("(pointer: coarse)").matches) paste.blur();
  answer?.scrollIntoView({ block: "start" });
}

/** @returns {Look} */
const look = () => ({ powershell: input("powershell").checked, whole: input("whole").checked });

async function explain({ guessedBefore = 0, reveal = false } = {}) {
  clearTimeout(typingTimer);
  clearTimeout(longWorkTimer);
  if (isWorking) engine.cancel();
  const { files, folder } = evidence;
  if (!paste.value.trim() && files.length === 0 && !folder) return showExplanation({ notes: [] });

  isWorking = true;
  part("result").ariaBusy = "true";
  progress.removeAttribute("value");
  longWorkTimer = setTimeout(() => {
    show("working", part("working").querySelector("span")?.textContent);
    if (reveal) revealAnswer();
  }, LONG_WORK_MS);
  const reply = await engine.ask({ inquiry: { paste: paste.value, files, folder, look: look(), guessedBefore } });
  if (reply && "crash" in reply) showError(reply.crash);
  if (reply && "explanation" in reply) showExplanation(reply.explanation);
  if (reply && reveal) revealAnswer();
}

/** @param {string} extension */
async function download(extension) {
  const reply = await engine.ask({ extension });
  if (reply && "crash" in reply) showError(reply.crash);
  if (!reply || !("file" in reply)) return;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([reply.file], { type: "application/octet-stream" }));
  link.download = `tfknot.${extension}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

function showsExample() {
  return paste.dataset.from === "example";
}

/** @param {Element} [example] */
function startAfresh(example) {
  paste.value = example ? textOf(example) : "";
  paste.dataset.from = example ? "example" : "user";
  evidence.clear();
  explain({ reveal: true });
}

/** @param {Element} example */
function textOf(example) {
  return new TextDecoder().decode(decodeBase64(example.getAttribute("data-example") ?? ""));
}

/**
 * @param {string} id A file input, which the button `pick-ID` opens.
 * @param {(files: File[]) => void} add
 */
function connectPicker(id, add) {
  const picker = input(id);
  part(`pick-${id}`).addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    add([...(picker.files ?? [])]);
    picker.value = "";
  });
}

paste.addEventListener("input", (event) => {
  clearTimeout(typingTimer);
  paste.dataset.from = "user";
  if (event instanceof InputEvent && event.inputType.startsWith("insertFrom")) explain({ reveal: true });
  else typingTimer = setTimeout(explain, TYPING_PAUSE_MS);
});
paste.addEventListener("paste", (event) => {
  const text = event.clipboardData?.getData("text") ?? "";
  if (!text) return;
  if (showsExample()) paste.select();
  evidence.removeLongPaste();
  if (text.length <= LONGEST_SHOWN_PASTE) return;
  event.preventDefault();
  paste.value = "";
  guesses = 0;
  evidence.addLongPaste(text);
});

for (const example of examples) example.addEventListener("click", () => startAfresh(example));
part("clear").addEventListener("click", () => {
  startAfresh();
  paste.focus();
});
for (const button of document.querySelectorAll("[data-download]")) {
  button.addEventListener("click", () => download(button.getAttribute("data-download") ?? ""));
}
connectPicker("files", (files) => evidence.add(files));
connectPicker("folder", (files) => evidence.addPickedFolder(files));
input("powershell").checked = navigator.userAgent.includes("Windows");
for (const id of ["powershell", "whole", "again"]) part(id).addEventListener("click", () => explain());
part("cancel").addEventListener("click", () => {
  engine.cancel();
  show("cancelled", part("cancelled").firstChild?.textContent ?? "");
});

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  evidence.addDropped(event.dataTransfer).catch(() => showError("The browser could not read what was dropped. Add it with a button instead."));
});

// A browser compiles each function when it is first called, so one unseen run makes the first real one quick.
engine
  .ask({ inquiry: { paste: textOf(examples[0]), files: [], look: look(), guessedBefore: 0 } })
  .then(() => document.body.classList.add("ready"));
// The browser may have kept the paste over a reload.
explain();
