// A paper's files. Each text has an editor's state, and a log of its changes by which old findings keep their places.

import { isolateHistory } from "@codemirror/commands";
import { Annotation, ChangeSet, Text } from "@codemirror/state";
import { MANUSCRIPT } from "./contents.js";
import { encoded } from "./encoding.js";

const mending = Annotation.define(); // true for a fault's first repair, which leaves the other faults as they were

export class Project {
  /**
   * `given` is what `contents` gave, and `draft` is what has been done to it since, if anything has.
   * `stateOf` makes the editor's state for a file. `changed` is called after each edit, with its file.
   */
  constructor(given, draft, stateOf, changed) {
    Object.assign(this, { given, stateOf, changed, files: new Map(), added: draft?.added ?? [] });
    Object.assign(this, { key: draft?.key, time: draft?.time }); // where and when it was last stored
    for (const file of [...given.files, ...this.added].sort((one, other) => one.name.localeCompare(other.name))) {
      this.#take(file, draft?.changes.get(file.name));
    }
    this.choose(draft?.main ?? given.main, draft?.model);
  }

  #take(file, stored) {
    const original = file.text;
    if (original === undefined) return this.files.set(file.name, file);
    const changes = stored ? ChangeSet.fromJSON(stored) : ChangeSet.empty(original.length);
    const text = changes.apply(Text.of(original.split("\n"))).toString();
    this.files.set(file.name, { ...file, original, text, changes, log: [], state: this.stateOf({ ...file, text }) });
  }

  /** Unless another is named, a paper's model is the one of its own name. */
  choose(main, model = main.replace(MANUSCRIPT, ".symvet")) {
    Object.assign(this, { main, model: this.files.get(model)?.state ? model : "" });
  }

  /** If there is a text of that name, this is an edit of it, which can be undone. */
  add(file) {
    const old = this.files.get(file.name);
    if (old?.state) return this.accept(old, this.#update(old, { from: 0, to: old.text.length, insert: file.text }));
    this.added.push(file);
    this.#take(file);
  }

  get texts() {
    return [...this.files.values()].filter(({ state }) => state);
  }

  get isBlank() {
    return this.files.size === 1 && !this.texts[0].text.trim();
  }

  /** Whether it has text that the user has nowhere else. */
  get isEdited() {
    return !this.isBlank && (this.added.length > 0 || this.texts.some(({ text, original }) => text !== original));
  }

  /** All that must be stored beside `given`. */
  get draft() {
    const { main, model, added, isBlank } = this;
    const changed = this.texts.filter(({ changes }) => !changes.empty);
    const changes = new Map(changed.map(({ name, changes }) => [name, changes.toJSON()]));
    const { text } = this.files.get(main);
    const opening = (text.match(/\\title\s*\{([^}\n]+)/)?.[1] ?? text.trimStart()).slice(0, 60);
    return { id: this.given.id, main, model, added, changes, isBlank, opening };
  }

  /** Of a file that is no text, as of Python or a picture, symvet learns only that it is there. */
  get paper() {
    const files = [...this.files.values()].filter(({ isLink }) => !isLink);
    // macOS takes both ways to write an accent for one name.
    const texts = files.flatMap(({ name, text = "\0" }) => [name, name.normalize("NFD")].map((own) => [own, text]));
    return { main: this.main, model: this.model, texts: Object.fromEntries(texts) };
  }

  /** How far each log has come. A span means a place in the text of some moment. */
  get moment() {
    return new Map(this.texts.map(({ name, log }) => [name, log.length]));
  }

  /** Each of `files` as it would be saved. */
  saved(files = [...this.files.values()]) {
    const blobOf = (file) => (file.text === file.original ? file.blob : encoded({ ...file }));
    return Promise.all(files.map(async (file) => ({ ...file, blob: await blobOf(file) })));
  }

  accept(file, transaction) {
    const { state, changes, docChanged } = transaction;
    file.state = state;
    if (docChanged) {
      file.log.push({ changes, isMending: transaction.annotation(mending) });
      Object.assign(file, { text: state.doc.toString(), changes: file.changes.compose(changes) });
    }
    this.changed(file, transaction);
  }

  /** Where a span of that moment is now. It `isIntact` if no edit has touched it. */
  locate(span, moment) {
    let { from, to } = span;
    let isIntact = true;
    for (const { changes } of this.files.get(span.file).log.slice(moment.get(span.file))) {
      isIntact &&= !changes.touchesRange(from, to);
      from = changes.mapPos(from, -1);
      to = changes.mapPos(to, 1);
    }
    return { ...span, from, to, isIntact };
  }

  /** In a file that is not UTF-8, only ASCII can be changed. */
  canApply({ edits, moment }) {
    const isFree = (edit) => {
      const { from, to, isIntact } = this.locate(edit, moment);
      const { text, isForeign } = this.files.get(edit.file);
      return isIntact && !(isForeign && /[^\0-\x7f]/.test(text.slice(from, to) + edit.insert));
    };
    return edits.length > 0 && edits.every(isFree);
  }

  /** An edit anywhere may have made a line true, and so its repair wrong. */
  canMend(patch) {
    const isOnlyMended = ({ name, log }) => log.slice(patch.moment.get(name)).every(({ isMending }) => isMending);
    return this.canApply(patch) && this.texts.every(isOnlyMended);
  }

  /** Makes the edits, as one step in each file's history. Gives the patch that takes them back. */
  apply({ edits, moment, isFirst = false }) {
    const located = edits.map((edit) => this.locate(edit, moment));
    const inverse = [];
    for (const name of new Set(located.map((edit) => edit.file))) {
      const file = this.files.get(name);
      const before = file.state.doc;
      const changes = located.filter((edit) => edit.file === name);
      const transaction = this.#update(file, changes, isFirst);
      transaction.changes.iterChanges((start, end, from, to) => {
        inverse.push({ file: name, from, to, insert: before.sliceString(start, end) });
      });
      this.accept(file, transaction);
    }
    return { edits: inverse, moment: this.moment };
  }

  #update(file, changes, isMending = false) {
    return file.state.update({ changes, annotations: [isolateHistory.of("full"), mending.of(isMending)] });
  }
}
