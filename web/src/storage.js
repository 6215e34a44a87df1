// Keeps papers, the claim and the settings in this browser's own database.
//
// A paper is stored as its files, which may be large and never change, and a draft of what was done to them. Each write
// of a draft moves it to a new key, and another tab that had the old key then writes its own. So no tab writes over another.

import { clear, createStore, get, promisifyRequest } from "idb-keyval";
import { notify } from "./dom.js";

const store = createStore("symvet", "page");
const waiting = new Map();
const tabs = new BroadcastChannel("symvet");
let hasComplained = false;

function complain() {
  if (!hasComplained) notify("This browser does not let the page keep your text, so a reload will lose it.");
  hasComplained = true;
}

const starting = (words) => IDBKeyRange.bound(words, `${words}\uffff`);
const attempt = async (act) => Promise.resolve().then(act).catch(complain);

/** Writes at once, so that a reload loses nothing. Of those that come in one lane meanwhile, the last is made next. */
async function write(lane, change) {
  const isWriting = waiting.has(lane);
  waiting.set(lane, change);
  if (isWriting) return;
  for (let made; made !== waiting.get(lane);) {
    made = waiting.get(lane);
    await attempt(() => store("readwrite", (own) => (made(own), promisifyRequest(own.transaction))));
  }
  waiting.delete(lane);
}

export const recall = (key) => attempt(() => get(key, store));

export const keep = (key, value) => write(key, (own) => own.put(value, key));

export function keepPaper(project, time = Date.now()) {
  project.time = time;
  write(project, (own) => {
    const { given, draft } = project;
    release(own, project.key);
    const key = (project.key = `draft ${given.id} ${Math.random()}`);
    own.put({ ...draft, key, time }, key);
    own.count(`files ${given.id}`).onsuccess = ({ target }) => target.result || own.put(given, `files ${given.id}`);
    if (project.isOpen) sessionStorage.draft = key;
  });
}

function release(own, key) {
  if (!key) return;
  own.delete(key);
  tabs.postMessage(key);
}

/** `open` gives this tab's project, which is kept whatever other tabs do with its draft. */
export function guard(open) {
  tabs.onmessage = ({ data }) => data === open().key && keepPaper(open(), open().time);
}

/** `paper` is a project or a draft. Its files go with their last draft. */
export function discard(paper, id) {
  write(paper, (own) => {
    release(own, paper.key);
    own.count(starting(`draft ${id} `)).onsuccess = ({ target }) => target.result || own.delete(`files ${id}`);
  });
}

/** The latest first. */
export async function drafts() {
  const found = await attempt(() => store("readonly", (own) => promisifyRequest(own.getAll(starting("draft ")))));
  return (found ?? []).sort((one, other) => other.time - one.time);
}

export const filesOf = (draft) => recall(`files ${draft.id}`);

/** The draft that this tab had before a reload, or else the latest. */
export async function lastDraft() {
  const [all, own] = await Promise.all([drafts(), attempt(() => sessionStorage.draft)]);
  const draft = all.find(({ key }) => key === own) ?? all[0];
  if (draft) attempt(() => (sessionStorage.draft = draft.key));
  return draft;
}

export const forget = () => attempt(() => clear(store));

addEventListener("beforeunload", (event) => waiting.size && event.preventDefault());
