// A file's bytes as the editor's text, and back again with every byte that no edit touched.

import { MapMode } from "@codemirror/state";

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
const shown = (whole) => whole.replace(/\r\n?/g, "\n");

/** The `text` has "\n" for every line's end, and U+FFFD for the bytes that are not UTF-8, if it `isForeign`. */
export async function decoded(blob) {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  const whole = decoder.decode(bytes);
  return {
    text: shown(whole).replace(/^\ufeff/, ""),
    mark: whole.startsWith("\ufeff") ? "\ufeff" : "",
    ending: whole.match(/\r\n?|\n/)?.[0] ?? "\n",
    isForeign: new TextEncoder().encode(whole).some((byte, at) => byte !== bytes[at]),
  };
}

/** `changes` made `text` of what `blob` holds. The lines that they added end in `ending`. */
export async function encoded({ blob, mark, ending, text, changes }) {
  const bytes = new Uint8Array(await blob.arrayBuffer()).subarray(mark ? 3 : 0);
  const pieces = [mark];
  let done = 0;
  let lag = 0; // bytes so far, less characters
  // Only line ends and what is not ASCII can differ from their text. As Latin-1, each byte is one character.
  for (const { 0: run, index } of new TextDecoder("latin1").decode(bytes).matchAll(/\r\n?|\n|[^\0-\x7f]+/g)) {
    const own = bytes.subarray(index, index + run.length);
    const characters = shown(decoder.decode(own));
    const at = changes.mapPos(index - lag, 1, MapMode.TrackAfter);
    lag += own.length - characters.length;
    if (run === ending || at === null || at < done || !text.startsWith(characters, at)) continue;
    pieces.push(text.slice(done, at).replaceAll("\n", ending), own);
    done = at + characters.length;
  }
  return new Blob([...pieces, text.slice(done).replaceAll("\n", ending)]);
}
