// The worker: it hands the page's inputs to the library, and reads files when the library asks.
"use strict";
/* exported readFile */

/** @type {Inquiry} */
let inquiry;
/** @type {wasm_bindgen.Session} */
let session;
let bytesRead = 0;
/** @type {Record<string, string>} What each step was last done with. */
const done = {};

/** @param {Reply | ReadProgress} message */
function send(message) {
  postMessage(message);
}

/**
 * Called by the library. Throws if the file has changed since it was added.
 * @param {boolean} inFolder
 * @param {number} number
 * @param {number} start
 * @param {number} length
 */
function readFile(inFolder, number, start, length) {
  const { file } = (inFolder && inquiry.folder ? inquiry.folder : inquiry).files[number];
  // A file that is gone may have the size 0, so a small one is read whole, which fails.
  if (start > 0 && start >= file.size) return new Uint8Array();
  const part = start === 0 && file.size <= length ? file : file.slice(start, start + length);
  const bytes = new Uint8Array(new FileReaderSync().readAsArrayBuffer(part)).subarray(0, length);
  if (!inFolder) send({ share: (bytesRead += bytes.length) / inquiry.files.reduce((sum, { file }) => sum + file.size, 0) });
  return bytes;
}

/**
 * Does a step, unless it was last done with the same inputs.
 * @param {string} step
 * @param {unknown} inputs
 * @param {() => void} work
 */
function once(step, inputs, work) {
  const key = JSON.stringify([inputs]);
  if (done[step] !== key) work();
  done[step] = key;
}

/** @returns {Explanation} */
function explain() {
  const { paste, files, folder, look, guessedBefore } = inquiry;
  const names = (/** @type {NamedFile[]} */ named) => named.map(({ name }) => name);
  const [ids, removedStates] = [files.map(({ id }) => id), folder?.removedStates ?? []];
  bytesRead = 0;
  once("files", ids, () => session.readFiles(names(files)));
  once("folder", folder?.id, () => session.readFolder(names(folder?.files ?? [])));
  once("analysis", [ids, folder?.id, folder?.root, removedStates, paste], () =>
    session.analyze(paste, folder?.root, removedStates, guessedBefore),
  );
  return JSON.parse(session.explanation(look.powershell, look.whole));
}

addEventListener("message", (/** @type {MessageEvent<ToWorker>} */ { data }) => {
  try {
    if ("module" in data) {
      wasm_bindgen.initSync(data);
      session = new wasm_bindgen.Session();
    } else if ("inquiry" in data) {
      inquiry = data.inquiry;
      send({ explanation: explain() });
    } else {
      send({ file: session.file(data.extension) ?? "" });
    }
  } catch (error) {
    // The library returns its own errors. Anything thrown leaves its memory in doubt, and the page replaces the worker.
    send({ crash: String(error) });
  }
});
