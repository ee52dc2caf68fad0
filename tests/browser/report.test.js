import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { clipboard, folderOf, foundingPaste, launch, markupKey, markupPaste, scrollsSideways, tfknot, visit } from "./support.js";

const browser = await launch();
after(() => browser.close());

/**
 * Writes the HTML report of a folder's inputs.
 * @param {Record<string, string>} files
 * @param {string[]} inputs
 */
function report(files, inputs = Object.keys(files)) {
  const folder = folderOf(files);
  assert.equal(tfknot([...inputs, "-o", "report.html"], folder).status, 1);
  return join(folder, "report.html");
}

const founding = report({ "error.txt": foundingPaste });
const crlfConfiguration = {
  "main.tf": [
    'resource "terraform_data" "a" {',
    "  input = terraform_data.b.id # 100% <sure>",
    "}",
    'resource "terraform_data" "b" {',
    "  depends_on = [terraform_data.a]",
    "}",
    "",
  ].join("\r\n"),
};

test("choosing an arrow by keyboard shows its reason and source", () =>
  visit(browser, report(crlfConfiguration, ["."]), async (page) => {
    const panel = page.locator(".loops [aria-live]");
    assert.equal(await panel.locator("mark").innerText(), "terraform_data.a");
    for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
    assert.match(await panel.innerText(), /terraform_data\.a waits for terraform_data\.b.*main\.tf:2/s);
    assert.equal(await panel.locator("mark").innerText(), "terraform_data.b.id");
  }));

test("a patch is copied byte for byte", () =>
  visit(browser, report(crlfConfiguration, ["."]), async (page) => {
    const { patch } = JSON.parse(tfknot([".", "--format=json"], folderOf(crlfConfiguration)).stdout).findings[0].fixes[0];
    assert.match(patch, /\r\n/);
    await page.getByRole("button", { name: "Copy" }).first().click();
    await page.waitForSelector('[data-outcome="Copied"]');
    assert.equal(await clipboard(page), patch);
  }));

test("the shape's arrows can be chosen, and its boxes opened and folded again", () =>
  visit(browser, founding, async (page) => {
    const steps = page.locator(".shape svg:visible .rank");
    const folded = await steps.count();
    await page.locator(".shape .arrow.marked:visible .badge").first().click({ force: true });
    assert.match(await page.innerText(".shape [aria-live]"), /waits for the destruction of aws_iam_instance_profile\[1]/);
    await page.locator(".shape g[data-open]:visible").first().press("Enter");
    assert.equal(await steps.count(), folded + 1);
    await page.getByRole("button", { name: "Fold again" }).click();
    assert.equal(await steps.count(), folded);
  }));

test("the shape zooms, and fits again", () =>
  visit(browser, founding, async (page) => {
    const width = async () => (await page.locator(".shape svg:visible").boundingBox())?.width ?? 0;
    const fitted = await width();
    await page.getByRole("button", { name: "Zoom in" }).click();
    assert((await width()) > 1.2 * fitted);
    await page.getByRole("button", { name: "Fit" }).click();
    assert.equal(await width(), fitted);
  }));

test("markup in a name stays text", () =>
  visit(browser, report({ "error.txt": markupPaste }), async (page) => {
    assert.equal(await page.locator("img, marquee").count(), 0);
    assert((await page.innerText(".loops .inspector")).includes(markupKey));
  }));

test("it follows the reader's light or dark scheme", () =>
  visit(browser, founding, async (page) => {
    const textRedness = () => page.locator("svg text").first().evaluate((text) => parseInt(getComputedStyle(text).fill.slice(4)));
    assert((await textRedness()) < 100);
    await page.emulateMedia({ colorScheme: "dark" });
    assert((await textRedness()) > 200);
  }));

test("on a phone nothing overflows the page or its picture", () =>
  visit(
    browser,
    founding,
    async (page) => {
      assert(!(await scrollsSideways(page)));
      const clipped = await page.locator(".loops svg:visible").evaluate((svg) =>
        [...svg.querySelectorAll("text")].filter((text) => text.getBoundingClientRect().right > svg.getBoundingClientRect().right).length,
      );
      assert.equal(clipped, 0);
    },
    { viewport: { width: 360, height: 740 } },
  ));
