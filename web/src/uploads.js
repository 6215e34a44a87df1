// Files, folders and zips that the user gives, as a list of { name, blob }. Nothing is unpacked past the limits.

import { BlobReader, BlobWriter, ZipReader, ZipWriter, configure } from "@zip.js/zip.js/lib/zip-core-native.js";

const MB = 1e6;
const LARGEST_ZIP = 50 * MB;
const LARGEST_UNPACKED = 200 * MB;
const MOST_FILES = 2000;
const IGNORED = /(^|\/)(\.git|\.venv|\.DS_Store|\._[^/]*|__MACOSX|node_modules)(\/|$)/;

configure({ useWebWorkers: false });

/** Input that cannot be used. Its message is for the user. */
export class Refusal extends Error {}

function refuseLarge(what, sizes) {
  if (sizes.length > MOST_FILES) throw new Refusal(`${what} has more than ${MOST_FILES.toLocaleString("en")} files`);
  if (sizes.reduce((sum, size) => sum + size, 0) > LARGEST_UNPACKED) {
    throw new Refusal(`${what} holds more than ${LARGEST_UNPACKED / MB} MB`);
  }
}

/** A lone zip stands for what is in it. A file's `name` is its `path`, less a `top` folder that holds everything. */
export async function unpacked(given) {
  const isZip = given.length === 1 && /\.zip$/i.test(given[0].name);
  const files = isZip ? await unzipped(given[0]) : given.filter(({ name }) => !IGNORED.test(name));
  refuseLarge(
    "The upload",
    files.map(({ blob }) => blob.size),
  );
  const first = files[0]?.name.match(/^[^/]*\//)?.[0];
  const top = first && files.every(({ name }) => name.startsWith(first)) ? first : "";
  // A File is only a handle, which goes bad when the file is next saved.
  const copied = async ({ name, blob, ...rest }) => {
    const names = { name: name.slice(top.length).normalize(), path: name, top };
    return { ...rest, ...names, blob: new Blob([await blob.arrayBuffer()]) };
  };
  return Promise.all(files.map(copied));
}

async function unzipped({ name: zip, blob }) {
  if (blob.size > LARGEST_ZIP) throw new Refusal(`${zip} is larger than ${LARGEST_ZIP / MB} MB`);
  try {
    const entries = new Map();
    // The reader stops at an entry that holds more than it declares.
    const reader = new ZipReader(new BlobReader(blob), { checkSignature: true, filenameValidation: "tolerant" });
    for await (const entry of reader.getEntriesGenerator()) {
      const parts = entry.filename.split(/[/\\]/);
      if (parts.includes("..") || /^([/\\]|[a-z]:)/i.test(entry.filename)) {
        throw new Refusal(`${zip} has a path that leaves its folder: ${entry.filename}`);
      }
      const name = parts.filter((part) => part && part !== ".").join("/");
      if (entry.directory || IGNORED.test(name)) continue;
      if (entries.has(name)) throw new Refusal(`${zip} has two files called ${name}`);
      if (entries.set(name, entry).size > MOST_FILES) break;
    }
    refuseLarge(
      zip,
      [...entries.values()].map((entry) => entry.uncompressedSize),
    );
    const files = [];
    for (const [name, entry] of entries) {
      const { symlink: isLink, externalFileAttributes, versionMadeBy } = entry;
      const blob = await entry.getData(new BlobWriter());
      files.push({ name, blob, isLink, attributes: { externalFileAttributes, versionMadeBy } });
    }
    return files;
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(`${zip} cannot be read as a zip (${error.message})`);
  }
}

export const picked = (input) => [...input.files].map((blob) => ({ name: blob.webkitRelativePath || blob.name, blob }));

/** Call it within the drop event, since the browser takes the items back afterwards. */
export async function dropped(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === "file");
  const tops = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const files = [];
  const walk = async (entry) => {
    if (IGNORED.test(entry.name) || files.length > MOST_FILES) return;
    if (entry.isFile)
      return files.push({ name: entry.fullPath.slice(1), blob: await new Promise(entry.file.bind(entry)) });
    const reader = entry.createReader();
    for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length;) {
      for (const child of batch) await walk(child);
    }
  };
  for (const [entry, blob] of tops) await (entry?.isDirectory ? walk(entry) : files.push({ name: blob.name, blob }));
  return files;
}

export async function zipped(files) {
  const writer = new ZipWriter(new BlobWriter());
  const top = files.find((file) => file.top)?.top ?? ""; // for a file that was added
  for (const { name, path, blob, attributes } of files) {
    await writer.add(path ?? top + name, new BlobReader(blob), attributes);
  }
  return writer.close();
}
