// Which root module and which state the page uses, and files that change under it.
import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { answered, download, folderOf, foundingPaste, pageTests, paste, root, tfknot } from "./support.js";

/** @typedef {import("playwright-core").Page} Page */

const pageTest = await pageTests();
const shifted = join(root, "samples", "shifted-list");
const shiftedError = readFileSync(join(shifted, "error.txt"), "utf8");
const healthy = "locals {\n  a = 1\n}\n";
const looping = "locals {\n  b = local.c\n  c = local.b\n}\n";
const loopError = "Error: Cycle: local.b (expand), local.c (expand)\n";

/**
 * @param {Page} page
 * @param {string} folder
 */
async function pick(page, folder) {
  await page.setInputFiles("#folder", folder);
  await answered(page);
}

/** @param {Page} page */
const report = async (page) => JSON.parse(await download(page, "Download JSON"));

/** @param {string} state The text of its `terraform.tfstate`. */
function shiftedFolder(state = readFileSync(join(shifted, "state.json"), "utf8")) {
  const folder = join(folderOf({ "my infra é/terraform.tfstate": state }), "my infra é");
  cpSync(join(shifted, "config"), folder, { recursive: true });
  return folder;
}

/**
 * Drops files or folders from the disk, as a file manager does.
 * @param {Page} page
 * @param {string[]} files
 */
async function drop(page, files) {
  const session = await page.context().newCDPSession(page);
  for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
    await session.send("Input.dispatchDragEvent", { type, x: 300, y: 30, data: { items: [], files, dragOperationsMask: 1 } });
  }
  await page.waitForSelector("#evidence li, #error:visible");
}

pageTest("a dropped folder with its state turns guesses into facts", async (page) => {
  const folder = shiftedFolder();
  await paste(page, shiftedError);
  await answered(page);
  await drop(page, [folder]);
  await answered(page);
  assert.match(await page.innerText("#settled"), /With this evidence/);
  const native = tfknot([join(shifted, "error.txt"), "my infra é", "my infra é/terraform.tfstate", "--format=json"], join(folder, ".."));
  assert.deepEqual((await report(page)).findings, JSON.parse(native.stdout).findings);
});

pageTest("a repository alone is checked in all its root modules, and no called module is one", async (page) => {
  const repository = folderOf({
    "healthy/main.tf": healthy,
    "looping/main.tf": 'module "m" {\n  source = "../shared/m"\n  in = module.m.out\n}\n',
    "shared/m/main.tf": 'variable "in" {}\noutput "out" {\n  value = var.in\n}\n',
  });
  await pick(page, repository);
  assert.match(await page.innerText("#view"), /looping\/main\.tf:3/);
  assert.deepEqual((await page.locator("#root option").allTextContents()).map((path) => path.split("/").at(-1)), ["All of them", "healthy", "looping"]);
});

pageTest("an all-clear names its root module and what a browser cannot see, and the choice outlasts a second pick", async (page) => {
  const repository = folderOf({ "broken/main.tf": looping, "healthy/main.tf": healthy });
  await pick(page, repository);
  await page.selectOption("#root", { index: 2 });
  await answered(page);
  await pick(page, repository);
  assert.match(await page.inputValue("#root"), /healthy$/);
  assert.match(await page.innerText("#view"), /^No cycle.*covers .*healthy, and not the other.*symbolic links/s);
});

pageTest("the root module that declares what the paste names is chosen", async (page) => {
  await paste(page, loopError);
  await pick(page, folderOf({ "a/main.tf": healthy, "b/main.tf": looping }));
  assert.match((await report(page)).findings[0].root, /\/b$/);
  await page.selectOption("#root", { index: 1 });
  await answered(page);
  assert.match(await page.innerText("#notes"), /\/b fits the other inputs better/);
});

pageTest("among like environments the page asks, unless the paste has the path of one", async (page) => {
  await paste(page, loopError);
  await pick(page, folderOf({ "envs/dev/main.tf": looping, "envs/prod/main.tf": looping }));
  assert.match(await page.innerText("#notes"), /2 root modules.*choose/);
  assert.equal((await report(page)).findings[0].root, null);
  await paste(page, `$ terraform -chdir=envs/prod plan\n${loopError}`);
  await answered(page);
  assert.match((await report(page)).findings[0].root, /envs\/prod$/);
});

pageTest("a state that is added takes the place of the folder's own, even of a damaged one", async (page) => {
  await paste(page, shiftedError);
  await pick(page, shiftedFolder('{"version": 4, "resources": ['));
  assert.match(await page.innerText("#notes"), /own state is not used/);
  await page.setInputFiles("#files", join(shifted, "state.json"));
  await answered(page);
  assert.match(await page.innerText("#notes"), /terraform\.tfstate is not used, as you added a state/);
  assert.match(await page.innerText("#settled"), /With this evidence/);
});

pageTest("the folder's own state can be removed", async (page) => {
  await paste(page, shiftedError);
  await pick(page, shiftedFolder());
  await page.getByRole("button", { name: /Remove .*terraform\.tfstate/ }).click();
  await answered(page);
  assert.match(await page.innerText(".gaps"), /state/);
  assert.equal(await page.locator("#evidence li").count(), 1);
});

pageTest("the local state is that of the selected workspace", async (page) => {
  const folder = shiftedFolder("{}");
  cpSync(join(shifted, "state.json"), join(folder, "terraform.tfstate.d/prod/terraform.tfstate"));
  cpSync(folderOf({ environment: "prod" }), join(folder, ".terraform"), { recursive: true });
  await paste(page, shiftedError);
  await pick(page, folder);
  assert.match(await page.innerText("#evidence"), /terraform\.tfstate\.d\/prod/);
});

pageTest("a state that does not fit is no progress", async (page) => {
  await paste(page, shiftedError);
  await answered(page);
  await pick(page, shiftedFolder(readFileSync(join(root, "samples/removed-dependent/state.json"), "utf8")));
  assert.equal(await page.innerText("#settled"), "");
  assert.match(await page.innerText(".gaps"), /terraform\.tfstate/);
});

pageTest("a variable file reaches the analysis", async (page) => {
  const variables = join(folderOf({ "prod.tfvars": "zones = [\n" }), "prod.tfvars");
  await pick(page, folderOf({ "main.tf": 'variable "zones" {}\n' }));
  await page.setInputFiles("#files", variables);
  assert.match(await page.locator("#error:visible").innerText(), /^prod\.tfvars:\d+:\d+: /);
});

pageTest("a file is read once, however the view or the paste changes", async (page) => {
  const log = join(folderOf({ "ci.log": foundingPaste }), "ci.log");
  await page.setInputFiles("#files", log);
  await answered(page);
  rmSync(log);
  for (const box of ["Show everything", "PowerShell commands"]) {
    await page.getByLabel(box).click();
    await answered(page);
  }
  await paste(page, loopError);
  await answered(page);
  assert.equal((await report(page)).findings.length, 2);
});

for (const [change, make] of /** @type {[string, (path: string) => void][]} */ ([
  ["changed", (path) => writeFileSync(path, `${looping}\n# More.\n`)],
  ["deleted", rmSync],
])) {
  pageTest(`a file that was ${change} on disk is named, with what to do`, async (page) => {
    const folder = folderOf({ "main.tf": looping });
    await pick(page, folder);
    make(join(folder, "main.tf"));
    await paste(page, loopError);
    assert.match(await page.locator("#error:visible").innerText(), /main\.tf: it has changed or moved.*Add the folder again/);
  });
}
