// The source, in CodeMirror, with each step's verdict in the gutter and each fault underlined.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage, bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { stex } from "@codemirror/legacy-modes/mode/stex";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, RangeSet, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  GutterMarker,
  gutter,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { element } from "./dom.js";

const WORST_FIRST = ["bad", "open", "fair", "good", "none"];
const setMarks = StateEffect.define();

class Mark extends GutterMarker {
  constructor({ tone, words, reveal }) {
    super();
    Object.assign(this, { tone, words, reveal });
  }

  toDOM() {
    return element("span", { className: `glyph ${this.tone}`, title: this.words, onclick: this.reveal });
  }
}

const marks = StateField.define({
  create: () => ({ glyphs: RangeSet.empty, lines: Decoration.none }),
  update({ glyphs, lines }, { changes, effects, newDoc }) {
    const given = effects.find((effect) => effect.is(setMarks))?.value;
    if (!given) return { glyphs: glyphs.map(changes), lines: lines.map(changes) };
    const rank = ({ tone }) => WORST_FIRST.indexOf(tone);
    const bestFirst = given.toSorted((one, other) => rank(other) - rank(one));
    const worst = new Map(bestFirst.map((mark) => [newDoc.lineAt(mark.from).from, mark]));
    const underlined = given.filter(({ isUnderlined, from, to }) => isUnderlined && from < to);
    const underline = ({ tone, words, from, to }) =>
      Decoration.mark({ class: `underlined ${tone}`, attributes: { title: words } }).range(from, to);
    return {
      glyphs: RangeSet.of(
        [...worst].map(([at, mark]) => new Mark(mark).range(at)),
        true,
      ),
      lines: Decoration.set(underlined.map(underline), true),
    };
  },
  provide: (field) => EditorView.decorations.from(field, ({ lines }) => lines),
});

export function stateOf({ name, text, isForeign }) {
  return EditorState.create({
    doc: text,
    extensions: [
      marks,
      lineNumbers(),
      gutter({ class: "verdicts", markers: (view) => view.state.field(marks).glyphs }),
      history(),
      search({ top: true }),
      // Mod-Enter is left to the page, where it starts a check.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap, ...searchKeymap]),
      /\.(tex|ltx|sty|cls)$/i.test(name) ? StreamLanguage.define(stex) : [],
      syntaxHighlighting(classHighlighter),
      bracketMatching(),
      highlightActiveLine(),
      highlightSpecialChars(),
      placeholder("Paste your LaTeX here."),
      EditorState.readOnly.of(isForeign), // what is typed would be in UTF-8, beside bytes that are not
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": `The source of ${name}` }),
      // The page opens a file that is dropped, where the editor would insert it.
      EditorView.domEventHandlers({ drop: (event) => event.dataTransfer.types.includes("Files") }),
    ],
  });
}

export class Editor {
  file = null;

  /** Every transaction goes to `accept`, which must pass it back to `follow`. */
  constructor(parent, accept) {
    const dispatchTransactions = (transactions) => transactions.forEach((own) => accept(this.file, own));
    this.view = new EditorView({ parent, dispatchTransactions });
  }

  show(file) {
    this.file = file;
    this.view.setState(file.state);
    this.view.dispatch({ effects: EditorView.scrollIntoView(file.state.selection.main.from, { y: "center" }) });
  }

  follow(file, transaction) {
    if (file === this.file) this.view.update([transaction]);
  }

  /** Each has `from`, `to`, a `tone`, its `words`, and `reveal` for a click. */
  mark(given) {
    this.view.dispatch({ effects: setMarks.of(given) });
  }

  select({ from, to }) {
    this.view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
  }
}
