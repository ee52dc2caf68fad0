// The page on a small screen, by keyboard, and for a screen reader.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { answered, folderOf, foundingPaste, pageTests, paste, ring, root, scrollsSideways } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const pageTest = await pageTests({ viewport: { width: 360, height: 640 }, hasTouch: true });

/** @param {Page} page */
const focused = (page) => page.evaluate(() => document.activeElement?.getAttribute("aria-label") ?? document.activeElement?.id);

pageTest("every example works by keyboard, and fits", async (page) => {
  const headlines = new Set();
  const examples = await page.locator("[data-example]").count();
  await page.waitForSelector("textarea:focus");
  for (let pressed = 0; pressed < examples; pressed++) {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await answered(page);
    headlines.add(await page.innerText("#view h2"));
    assert(!(await scrollsSideways(page)));
  }
  assert.equal(headlines.size, examples);
});

pageTest("the answer to a paste comes into sight, and is announced", async (page) => {
  await paste(page, foundingPaste);
  await answered(page);
  const headline = await page.locator("#view h2").first().boundingBox();
  assert(headline && headline.y >= 0 && headline.y + headline.height < 320, JSON.stringify(headline));
  assert.match((await page.getByRole("status").textContent()) ?? "", /removed from a/);
});

pageTest("the panel never covers the arrow that has the focus", async (page) => {
  await paste(page, foundingPaste);
  await answered(page);
  const figure = page.locator(".figure:visible").first();
  const arrows = await figure.locator("[data-wait]:visible").all();
  assert(arrows.length > 1);
  for (const arrow of arrows) {
    await arrow.focus();
    await page.keyboard.press("Enter");
    const [ours, panel] = [await arrow.boundingBox(), await figure.locator(".inspector").boundingBox()];
    assert(ours && panel && ours.y + ours.height / 2 > 0 && ours.y + ours.height / 2 < panel.y, JSON.stringify([ours, panel]));
  }
});

pageTest("commands are shown to their end", async (page) => {
  const sample = join(root, "samples/shifted-list");
  await paste(page, readFileSync(join(sample, "error.txt"), "utf8"));
  await page.setInputFiles("#files", join(sample, "state.json"));
  await page.setInputFiles("#folder", join(sample, "config"));
  await answered(page);
  const commands = page.locator(".fix pre", { hasText: /^terraform / });
  const overflows = await commands.evaluateAll((all) => all.map((pre) => pre.scrollWidth - pre.clientWidth));
  assert.deepEqual(new Set(overflows), new Set([0]));
});

pageTest("the focus stays among the controls after Remove", async (page) => {
  const folder = folderOf({ "a.txt": foundingPaste, "b.txt": foundingPaste });
  await page.setInputFiles("#files", [join(folder, "a.txt"), join(folder, "b.txt")]);
  await page.getByRole("button", { name: "Remove a.txt" }).press("Enter");
  assert.equal(await focused(page), "Remove b.txt");
  await page.keyboard.press("Enter");
  assert.equal(await focused(page), "pick-files");
});

pageTest("long work can be cancelled, and the focus goes to Try again", async (page) => {
  // The clock is the test's, so the work counts as long however quick the machine is.
  await page.clock.install();
  await page.setInputFiles("#files", join(folderOf({ "ring.dot": ring(1_000_000) }), "ring.dot"));
  await page.clock.runFor(1000);
  await page.getByRole("button", { name: "Cancel" }).press("Enter");
  assert(await page.isVisible("#cancelled"));
  assert.equal(await focused(page), "again");
  await page.getByRole("button", { name: "A destroy cycle" }).click();
  await answered(page);
});
