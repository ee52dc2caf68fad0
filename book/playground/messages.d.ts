// What the page and its worker say to each other.

interface NamedFile {
  name: string;
  file: File;
}

/** A file that was picked or dropped. Its id is new each time, so the worker knows what it has read. */
interface ChosenFile extends NamedFile {
  id: number;
}

/** A folder that was picked or dropped. The names of its files are paths that start with its own name. */
interface ChosenFolder {
  id: number;
  name: string;
  files: NamedFile[];
  /** The root module, if the user has picked one. */
  root?: string;
  /** The states in it that the user has removed. */
  removedStates: string[];
}

interface Look {
  powershell: boolean;
  whole: boolean;
}

interface Inquiry {
  paste: string;
  files: ChosenFile[];
  folder?: ChosenFolder;
  look: Look;
  /** How many waits were guessed before the latest evidence was added. */
  guessedBefore: number;
}

/** `FolderUse` in src/wasm/repository.rs. */
interface FolderUse {
  roots: string[];
  root: string | null;
  /** What it means to choose no root module. */
  withoutRoot: string;
  state: string | null;
}

/** `Explanation` in src/wasm/mod.rs. */
interface Explanation {
  folder?: FolderUse | null;
  notes: string[];
  error?: string | null;
  report?: { view: string; markdown: string; headline: string; guesses: number; settled: string } | null;
}

type ToWorker = { module: WebAssembly.Module } | { inquiry: Inquiry } | { extension: string };

type Reply = { explanation: Explanation } | { file: string } | { crash: string };

/** Sent on the way to a reply: the share of the files read so far. */
type ReadProgress = { share: number };

interface DataTransferItem {
  /** Only in Chromium. */
  getAsFileSystemHandle?(): Promise<FileSystemHandle | null>;
}
