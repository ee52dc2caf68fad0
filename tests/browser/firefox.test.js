// The main path in Firefox as the system ships it, which Puppeteer can drive and Playwright cannot.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { findProgram, playground, root } from "./support.js";

test("in Firefox a paste is explained, and a folder and a state settle it", async (context) => {
  const browser = await launch({ browser: "firefox", executablePath: findProgram("FIREFOX", ["firefox-esr", "firefox"]) });
  context.after(() => browser.close());
  const page = await browser.newPage();
  /** @type {unknown[]} */
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(pathToFileURL(playground).href);
  const textOf = (/** @type {string} */ selector) => page.$eval(selector, (element) => element.textContent);
  const sample = join(root, "samples/shifted-list");

  await page.locator("textarea").fill(readFileSync(join(sample, "error.txt"), "utf8"));
  await page.waitForSelector('#result[aria-busy="false"] h2');
  assert.match(await textOf("#view h2"), /probably/i);
  await page.locator(".wide [data-wait]").click();
  await page.waitForSelector('[data-wait][aria-pressed="true"]');

  // Firefox's driver cannot pick a folder, so the picker is given what it would find.
  const paths = readdirSync(sample, { recursive: true, encoding: "utf8" }).filter((path) => /\.tf(vars)?$/.test(path));
  const files = paths.map((path) => ({ path, text: readFileSync(join(sample, path), "utf8") }));
  await page.$eval(
    "input#folder",
    (picker, files) => {
      const picked = new DataTransfer();
      for (const { path, text } of files) {
        picked.items.add(Object.defineProperty(new File([text], path), "webkitRelativePath", { value: path }));
      }
      picker.files = picked.files;
      picker.dispatchEvent(new Event("change"));
    },
    files,
  );
  await page.waitForSelector('#result[aria-busy="false"]');
  await (await page.$("input#files"))?.uploadFile(join(sample, "state.json"));
  await page.waitForSelector("#settled:not(:empty)");
  assert.match(await textOf("#view"), /config\/[\w/]+\.tf:\d+/);
  assert.deepEqual(errors, []);
});
