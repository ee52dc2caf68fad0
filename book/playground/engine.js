// The library in a worker, which is replaced whenever work is cancelled.
"use strict";
/* exported Engine */

/** @param {string} base64 */
function decodeBase64(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** @param {string} id */
function embedded(id) {
  return new Blob([decodeBase64(document.getElementById(id)?.textContent ?? "")], { type: "text/javascript" });
}

async function compileLibrary() {
  const unpacked = embedded("wasm").stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

class Engine {
  #library = compileLibrary();
  #script = URL.createObjectURL(embedded("worker"));
  #onProgress;
  #worker = this.#start();
  /** @type {((reply: Reply | undefined) => void)[]} Those who wait for a reply, in order. */
  #waiting = [];

  /** @param {(share: number) => void} onProgress */
  constructor(onProgress) {
    this.#onProgress = onProgress;
  }

  /**
   * @param {ToWorker} request
   * @returns {Promise<Reply | undefined>} Nothing if it was cancelled.
   */
  ask(request) {
    this.#worker.then((worker) => worker.postMessage(request), (error) => this.#crash(error));
    return new Promise((resolve) => this.#waiting.push(resolve));
  }

  /** Stops any work in hand. The library cannot be interrupted, so its worker is ended. */
  cancel() {
    if (this.#waiting.length > 0) this.#restart(undefined);
  }

  async #start() {
    const worker = new Worker(this.#script);
    worker.onmessage = ({ data }) => this.#receive(data);
    worker.onerror = ({ message }) => this.#crash(message);
    worker.postMessage({ module: await this.#library });
    return worker;
  }

  /** @param {Reply | ReadProgress} message */
  #receive(message) {
    if ("share" in message) this.#onProgress(message.share);
    else if ("crash" in message) this.#crash(message.crash);
    else this.#waiting.shift()?.(message);
  }

  /** @param {unknown} cause */
  #crash(cause) {
    const crash = `tfknot could not finish in this browser, perhaps for lack of memory (${cause}).`;
    if (this.#waiting.length > 0) this.#restart({ crash });
  }

  /** @param {Reply | undefined} reply For all who wait. */
  #restart(reply) {
    this.#worker.then((worker) => {
      worker.onmessage = null;
      worker.terminate();
    });
    this.#worker = this.#start();
    this.#waiting.splice(0).forEach((resolve) => resolve(reply));
  }
}
