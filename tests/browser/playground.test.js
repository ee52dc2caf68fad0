import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { answered, clipboard, download, folderOf, foundingPaste, markupKey, markupPaste, pageTests, paste } from "./support.js";
import { playground, root, tfknot } from "./support.js";

const pageTest = await pageTests();
const shortPaste = "Error: Cycle: local.b (expand), local.c (expand)\n";
const longPaste = `${"Still creating... [10s elapsed]\n".repeat(50_000)}${foundingPaste}`;

test("the page is under 3 MB gzipped", () => {
  const bytes = gzipSync(readFileSync(playground)).length;
  assert(bytes < 3e6, `${bytes} bytes`);
});

pageTest("a paste is explained with no click, and says what would help next", async (page) => {
  await paste(page, foundingPaste);
  await answered(page);
  assert.match(await page.innerText(".loops svg:visible >> xpath=.."), /aws_iam_instance_profile\[1]/);
  assert.match(await page.innerText(".gaps"), /state/);
});

pageTest("the Markdown and the picture hold every fix and command of the page", async (page) => {
  const sample = join(root, "samples/shifted-list");
  await page.setInputFiles("#files", ["error.txt", "state.json"].map((name) => join(sample, name)));
  await page.setInputFiles("#folder", join(sample, "config"));
  await answered(page);
  const fixes = await page.locator(".fix h3").allTextContents();
  const commands = await page.locator(".fix pre", { hasText: /^terraform / }).allTextContents();
  assert(fixes.length > 1 && commands.length > 0);
  await page.getByRole("button", { name: "Copy Markdown" }).click();
  await page.waitForSelector('[data-outcome="Copied"]');
  // The page's policy would refuse the picture's style.
  const svg = (await download(page, "Download SVG")).replace(/<style>.*<\/style>/s, "");
  const drawn = await page.evaluate((svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement.textContent, svg);
  const letters = (/** @type {string} */ text) => text.replace(/&#\d+;|[^A-Za-z0-9]/g, "");
  for (const file of [await clipboard(page), drawn]) {
    for (const part of [...fixes, ...commands]) assert(letters(file).includes(letters(part).slice(-40)), part);
  }
});

pageTest("advice names the page's buttons, and no option", async (page) => {
  for (const sample of ["deposed-launch-template", "three-mistakes"]) {
    await paste(page, readFileSync(join(root, "samples", sample, "error.txt"), "utf8"));
    await answered(page);
    await page.getByRole("button", { name: "Copy Markdown" }).click();
    await page.waitForSelector('[data-outcome="Copied"]');
    for (const text of [await page.innerText("#view"), await clipboard(page), await download(page, "Download SVG")]) {
      assert.doesNotMatch(text, /--whole|--terraform-version|tfknot error\.txt|tfknot \./);
    }
    assert.match(await page.innerText(".gaps"), /Configuration folder/);
  }
});

for (const sample of readdirSync(join(root, "samples"), { withFileTypes: true }).filter((entry) => entry.isDirectory())) {
  pageTest(`the findings for ${sample.name} are the command line's`, async (page) => {
    const folder = join(root, "samples", sample.name);
    const inputs = readdirSync(folder).filter((name) => !name.startsWith("expected."));
    const files = inputs.filter((name) => name !== "config");
    if (files.length > 0) await page.setInputFiles("#files", files.map((name) => join(folder, name)));
    if (inputs.includes("config")) await page.setInputFiles("#folder", join(folder, "config"));
    await answered(page);
    // A copy, since inside a repository the command line also asks git which lines are newest.
    const copy = folderOf({});
    cpSync(folder, copy, { recursive: true });
    const [ours, native] = [await download(page, "Download JSON"), tfknot([...inputs, "--format=json"], copy).stdout];
    assert.deepEqual(JSON.parse(ours).findings, JSON.parse(native).findings);
  });
}

pageTest("markup in a name stays text", async (page) => {
  await paste(page, markupPaste);
  await answered(page);
  assert.equal(await page.locator("img, marquee").count(), 0);
  assert((await page.innerText(".loops .inspector")).includes(markupKey));
});

pageTest("bad and oversized input get the command line's message, and the page carries on", async (page) => {
  const folder = folderOf({ "notes.txt": "Nothing to see.\n", "deep.dot": `digraph {${"subgraph {".repeat(100_000)}` });
  for (const name of readdirSync(folder)) {
    await page.setInputFiles("#files", join(folder, name));
    const message = await page.locator("#error:visible").innerText();
    assert(message.startsWith(name), message);
    assert.equal(tfknot([name], folder).stderr, `error: ${message.replaceAll("\n", "\n  ")}\n`);
    await page.getByRole("button", { name: `Remove ${name}` }).click();
  }
  await paste(page, foundingPaste);
  await answered(page);
});

pageTest("a very long paste is taken as a file, until the next paste", async (page) => {
  await paste(page, longPaste);
  await answered(page);
  assert.equal(await page.inputValue("textarea"), "");
  assert.match(await page.innerText("#view"), /9 steps/);
  await paste(page, shortPaste);
  await answered(page);
  assert.doesNotMatch(await page.innerText("#view"), /9 steps/);
  assert.equal(await page.locator("#evidence li").count(), 0);
});

pageTest("a paste or a file takes the place of an example", async (page) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), shortPaste);
  await page.getByRole("button", { name: "A destroy cycle" }).click();
  await page.click("textarea");
  await page.keyboard.press("ControlOrMeta+V");
  assert.equal(await page.inputValue("textarea"), shortPaste);
  await page.getByRole("button", { name: "A destroy cycle" }).click();
  await page.setInputFiles("#files", join(folderOf({ "error.txt": shortPaste }), "error.txt"));
  await answered(page);
  assert.doesNotMatch(await page.innerText("#view"), /9 steps/);
});

pageTest("Clear empties the page", async (page) => {
  await paste(page, shortPaste);
  await page.setInputFiles("#folder", join(root, "samples/shifted-list/config"));
  await answered(page);
  await page.getByRole("button", { name: "Clear" }).click();
  assert.equal(await page.inputValue("textarea:focus"), "");
  assert.equal(await page.locator("#evidence li, #result:visible").count(), 0);
});
