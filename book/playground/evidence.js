// The files and the folder that the user has added.
"use strict";
/* exported Evidence */

const LONG_PASTE = "the long paste";

class Evidence {
  /** @type {ChosenFile[]} */
  files = [];
  /** @type {ChosenFolder | undefined} */
  folder;
  /** @type {string | undefined} The folder's own state, while the analysis uses it. */
  #ownState;
  #added = 0;
  #parts;
  #onChange;

  /**
   * @param {{ list: HTMLElement, chip: HTMLTemplateElement, roots: HTMLSelectElement, add: HTMLElement }} parts
   * @param {() => void} onChange
   */
  constructor(parts, onChange) {
    this.#parts = parts;
    this.#onChange = onChange;
    parts.roots.addEventListener("change", () => {
      if (this.folder) this.folder.root = parts.roots.value || undefined;
      onChange();
    });
  }

  /**
   * A file takes the place of an earlier one of the same name. A folder that is added again keeps what was chosen in it.
   * @param {File[]} files
   * @param {{ name: string, files: NamedFile[] }} [folder]
   */
  add(files, folder) {
    const kept = this.files.filter(({ name }) => !files.some((file) => file.name === name));
    this.files = [...kept, ...files.map((file) => ({ id: this.#added++, name: file.name, file }))];
    if (folder) {
      const choices = this.folder?.name === folder.name ? this.folder : undefined;
      this.folder = { removedStates: [], ...choices, ...folder, id: this.#added++ };
    }
    this.#show();
    this.#onChange();
  }

  /** @param {string} text */
  addLongPaste(text) {
    this.add([new File([text], LONG_PASTE)]);
  }

  removeLongPaste() {
    this.files = this.files.filter(({ name }) => name !== LONG_PASTE);
    this.#show();
  }

  /** @param {File[]} picked All that a folder picker found. */
  addPickedFolder(picked) {
    const files = picked.map((file) => ({ name: file.webkitRelativePath, file }));
    if (files.length > 0) this.add([], { name: files[0].name.split("/")[0], files });
  }

  /** @param {DataTransfer} dropped */
  async addDropped(dropped) {
    // The items are gone after the first await.
    const items = [...dropped.items].map((item) => ({
      entry: item.webkitGetAsEntry(),
      file: item.getAsFile(),
      handle: item.getAsFileSystemHandle?.(),
    }));
    const loose = items.flatMap(({ entry, file }) => (file && !entry?.isDirectory ? [file] : []));
    const folders = items.flatMap(({ entry, handle }) => (entry?.isDirectory ? [{ entry, handle }] : []));
    // Chromium cannot read entries on a page from `file://`, and other browsers have no handles.
    const listings = folders.map(async ({ entry, handle }) => {
      const found = await handle;
      return found ? filesOfHandle(found, found.name) : filesOfEntry(entry);
    });
    const files = (await Promise.all(listings)).flat();
    this.add(loose, folders.length > 0 ? { name: folders[0].entry.name, files } : undefined);
  }

  clear() {
    this.files = [];
    this.folder = this.#ownState = undefined;
    this.#show();
  }

  /** @param {FolderUse} use What the analysis made of the folder. */
  showUse({ roots, root, withoutRoot, state }) {
    const options = [new Option(withoutRoot, ""), ...roots.map((name) => new Option(name, name, false, name === root))];
    this.#parts.roots.replaceChildren(...options);
    this.#parts.roots.parentElement?.toggleAttribute("hidden", roots.length < 2);
    if (this.#ownState === (state ?? undefined)) return;
    this.#ownState = state ?? undefined;
    this.#show();
  }

  #show() {
    const { list, roots } = this.#parts;
    const focused = list.contains(document.activeElement) ? document.activeElement?.getAttribute("aria-label") : null;
    const { folder } = this;
    const state = folder && this.#ownState;
    list.replaceChildren();
    if (!folder) roots.parentElement?.toggleAttribute("hidden", true);
    if (folder) this.#showOne(`${folder.name}/`, () => (this.folder = this.#ownState = undefined));
    if (state && !folder.removedStates.includes(state)) this.#showOne(state, () => folder.removedStates.push(state));
    this.files.forEach(({ name }, index) => this.#showOne(name, () => this.files.splice(index, 1)));
    if (!focused) return;
    // The focus was on a button that has just been replaced or removed.
    const buttons = [...list.querySelectorAll("button")];
    (buttons.find((button) => button.getAttribute("aria-label") === focused) ?? buttons.at(-1) ?? this.#parts.add).focus();
  }

  /**
   * @param {string} name
   * @param {() => void} remove
   */
  #showOne(name, remove) {
    const chip = document.importNode(this.#parts.chip.content, true);
    chip.querySelector("span")?.append(name);
    chip.querySelector("button")?.setAttribute("aria-label", `Remove ${name}`);
    chip.querySelector("button")?.addEventListener("click", () => {
      remove();
      this.#show();
      this.#onChange();
    });
    this.#parts.list.append(chip);
  }
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<NamedFile[]>}
 */
async function filesOfEntry(entry) {
  if (entry.isFile) {
    const file = await new Promise(/** @type {FileSystemFileEntry} */ (entry).file.bind(entry));
    return [{ name: entry.fullPath.slice(1), file }];
  }
  if (entry.name === ".git") return [];
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  /** @type {FileSystemEntry[]} */
  const entries = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length > 0; ) entries.push(...batch);
  return (await Promise.all(entries.map(filesOfEntry))).flat();
}

/**
 * @param {FileSystemHandle} handle
 * @param {string} path
 * @returns {Promise<NamedFile[]>}
 */
async function filesOfHandle(handle, path) {
  if (handle instanceof FileSystemFileHandle) return [{ name: path, file: await handle.getFile() }];
  if (!(handle instanceof FileSystemDirectoryHandle) || handle.name === ".git") return [];
  const listings = [];
  for await (const child of handle.values()) listings.push(filesOfHandle(child, `${path}/${child.name}`));
  return (await Promise.all(listings)).flat();
}
