// What the browser tests and the benchmark share.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const playground = join(root, "target/playground/index.html");
export const foundingPaste = readFileSync(join(root, "samples/deposed-launch-template/error.txt"), "utf8");
export const markupKey = "</text></script><img src=x onerror=document.title='ran'><marquee>";
export const markupPaste = `Error: Cycle: aws_iam_role.a["${markupKey}"], aws_iam_role.b (destroy)\n`;

const scratch = mkdtempSync(join(tmpdir(), "tfknot-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/**
 * @param {string} variable The environment variable that overrides the search.
 * @param {string[]} names
 */
export function findProgram(variable, names) {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const paths = names.flatMap((name) => directories.map((directory) => join(directory, name)));
  const found = process.env[variable] ?? paths.find(existsSync);
  assert(found, `install ${names[0]}, or set ${variable} to its path`);
  return found;
}

export function launch() {
  return chromium.launch({ executablePath: findProgram("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]) });
}

/**
 * Starts a browser, and returns the function that declares a test of the playground in it.
 * @param {import("playwright-core").BrowserContextOptions} [options]
 * @returns {Promise<(name: string, body: (page: Page) => Promise<void>) => void>}
 */
export async function pageTests(options) {
  const browser = await launch();
  after(() => browser.close());
  return (name, body) => test(name, () => visit(browser, playground, body, options));
}

/**
 * @param {Page} page
 * @param {string} button
 */
export async function download(page, button) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: button }).click()]);
  return readFileSync(await file.path(), "utf8");
}

/**
 * Opens a file. `problems` gathers every other request, error and breach of the page's policy.
 * @param {import("playwright-core").Browser} browser
 * @param {string} path
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function open(browser, path, options) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const page = await context.newPage();
  const url = pathToFileURL(path).href;
  /** @type {string[]} */
  const problems = [];
  context.on("request", (request) => {
    if (request.url() !== url && !request.url().startsWith("blob:")) problems.push(`request for ${request.url()}`);
  });
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  await page.goto(url);
  return { page, problems };
}

/**
 * Runs a test's body on a page, and fails if the page had any problem.
 * @param {import("playwright-core").Browser} browser
 * @param {string} path
 * @param {(page: Page) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} [options]
 */
export async function visit(browser, path, body, options) {
  const { page, problems } = await open(browser, path, options);
  try {
    await body(page);
    assert.deepEqual(problems, []);
  } finally {
    await page.context().close();
  }
}

/**
 * Pastes through the real clipboard.
 * @param {Page} page
 * @param {string} text
 */
export async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.focus("textarea");
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.press("ControlOrMeta+V");
}

/** @param {Page} page */
export const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** @param {Page} page */
export const answered = (page) => page.waitForSelector('#result[aria-busy="false"]');

/** @param {Page} page */
export const scrollsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

/**
 * Runs the command line.
 * @param {string[]} words
 * @param {string} [cwd]
 */
export function tfknot(words, cwd, binary = join(root, "target/debug/tfknot")) {
  const result = spawnSync(binary, words, { cwd, encoding: "utf8", maxBuffer: 1 << 30 });
  assert.ifError(result.error);
  return result;
}

/**
 * Writes files into a new folder, which is removed at exit.
 * @param {Record<string, string>} files
 */
export function folderOf(files) {
  const folder = mkdtempSync(join(scratch, "case-"));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  return folder;
}

/**
 * DOT for one loop through that many steps.
 * @param {number} steps
 */
export function ring(steps) {
  return `digraph {\n${Array.from({ length: steps }, (_, n) => `"n.r${n}" -> "n.r${(n + 1) % steps}"\n`).join("")}}\n`;
}
