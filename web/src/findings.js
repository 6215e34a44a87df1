// The panel beside the source: the headline, a card for each fault, and the other steps by their verdicts.

import { isAside, likeliestFirst } from "./contents.js";
import { $, counted, element } from "./dom.js";

const GROUPS = [
  ["gap", "open", "Gaps", "They do not follow, and nothing shows a slip."],
  ["undecided", "open", "Undecided", "Neither a proof nor a counterexample was found."],
  ["unread", "open", "Unread", "symvet could not read these."],
  ["given", "none", "Taken as given", "They follow from no earlier line."],
  ["assumed", "none", "Assumed", "They stand on your word."],
  [
    "conditional",
    "fair",
    "Conditional",
    "They are proved from earlier lines that are not, or where their terms are defined.",
  ],
  ["proved", "good", "Proved", "They hold for all values."],
];

const MOST_NAMED = 4;

const toneOf = (step) =>
  GROUPS.find(([word]) => word === step.word && !step.isFault)?.[1] ?? (step.word === "not at fault" ? "none" : "bad");

export class Findings {
  #steps = [];
  #faults = [];
  #applied = [];
  #moment = null;
  #isNew = false;
  #isStale = false; // whether the text has changed since the steps were checked
  #frame = 0;
  #groups = new Map();
  #cards = new Map();

  /** `desk` has the `project` and the `editor`, and can `goTo` a span. */
  constructor(desk) {
    this.desk = desk;
    for (const [word, tone, title, gloss] of GROUPS) {
      const summary = element(
        "summary",
        {},
        element("span", { className: `verdict ${tone}` }, title),
        element("span", { className: "count" }),
      );
      const group = element(
        "details",
        { className: "card", hidden: true },
        summary,
        element("p", { className: "aside" }, gloss),
        element("div"),
      );
      group.dataset.word = word;
      this.#groups.set(word, group);
      $("#steps").append(group);
    }
    $("#apply-all").onclick = () => this.#apply(this.#faults.map((fault) => fault.patches[0]).filter(Boolean));
  }

  /** For another paper. */
  clear() {
    this.#applied = [];
    this.#empty("");
  }

  #empty(words) {
    this.#faults = [];
    this.#isNew = true;
    this.#renew();
    this.say(words);
    this.#draw();
  }

  /** After an edit, all that is shown is of an older text. */
  outdate() {
    $("#paper").classList.toggle("stale", (this.#isStale = true));
    this.#refresh();
  }

  /** Only what was found in the text as it stands may stay. */
  stop() {
    if (this.#isStale) return this.#empty("Stopped before any step was checked.");
    this.#faults = this.#faults.filter(({ moment }) => moment === this.#moment);
    this.say("Stopped before the end.");
    this.#draw();
  }

  /** The old steps stay until the first new one comes, and an old fault until it is found again or the check ends. */
  begin(moment) {
    this.next = new Map(moment); // a check that begins again, after an overrun, finds the same faults again
    this.#isNew = true;
  }

  #renew() {
    if (!this.#isNew) return;
    this.#isNew = false;
    $("#paper").classList.toggle("stale", (this.#isStale = false));
    this.#moment = this.next;
    this.#steps = [];
    this.#faults = this.#faults.filter((fault) => this.#locate(fault).isIntact);
    $("#sentences").textContent = $("#left-out").textContent = "";
    $("#accept").hidden = $("#lacking").hidden = $("#late").hidden = true;
  }

  say(words, tone = "") {
    Object.assign($("#headline"), { textContent: words, className: tone });
  }

  hear(event) {
    if (event.type === "story") return this.#tell(this.#steps[event.at], event.html);
    this.#renew();
    if (event.type === "step") this.#steps.push(event.step);
    else if (event.type !== "faults") this.#faults = [];
    if (event.type === "finished") this.#finish(event);
    for (const fault of event.faults ?? []) this.#add(fault);
    const count = this.#faults.filter(({ moment }) => moment === this.#moment).length;
    if (event.type === "faults") this.say(`${counted(count, "finding")} so far`, "bad");
    if (event.type === "step") this.#frame ||= setTimeout(() => this.#draw(), 150);
    else this.#draw();
  }

  #add(given) {
    const moment = this.#moment;
    const patches = given.repairs.map(({ edits }, at) => ({ edits, what: this.named(given), moment, isFirst: !at }));
    const fault = { ...given, moment, patches };
    const where = (own) => JSON.stringify({ ...this.#locate(own), isIntact: true });
    const at = this.#faults.findIndex((old) => old.moment !== moment && where(old) === where(fault));
    this.#faults[at < 0 ? this.#faults.length : at] = fault;
  }

  #locate({ span, moment = this.#moment }) {
    return this.desk.project.locate(span, moment);
  }

  #finish({ steps, faults, headline, sentences, read }) {
    this.#steps = steps;
    const has = (...words) => steps.some(({ word }) => words.includes(word));
    const isVerified = has("proved", "conditional") && !has("gap", "undecided", "unread");
    this.say(headline, faults.length ? "bad" : isVerified ? "good" : "");
    $("#sentences").textContent = sentences.join(" ");
    $("#left-out").textContent = leftOut(this.desk.project, read);
    $("#late").hidden = !steps.some(({ isLate }) => isLate);
    $("#lacking").hidden = !steps.some(({ word, isLate }) => word === "undecided" && !isLate);
    const { files, main, model } = this.desk.project;
    $("#accept").hidden = !has("given", "conditional") || !!model || files.has(main.replace(/\w+$/, "symvet"));
  }

  #draw() {
    this.#frame = clearTimeout(this.#frame);
    const hadFocus = $("#results").contains(document.activeElement);
    // A card that has not changed stays as it is, and so keeps the focus.
    const cards = new Map();
    for (const fault of this.#faults) {
      const key = JSON.stringify([fault.span, fault.line, fault.subject, fault.html, fault.repairs]);
      fault.node = this.#cards.get(key) ?? this.#card(fault);
      fault.node.fault = fault;
      fault.node.classList.toggle("old", fault.moment !== this.#moment);
      fault.node.querySelector(".pin").textContent = cards.set(key, fault.node).size;
    }
    this.#cards = cards;
    arrange($("#faults"), [...cards.values()]);
    for (const [word, group] of this.#groups) {
      const own = this.#steps.filter((step) => step.word === word && !step.isFault);
      group.hidden = !own.length;
      group.querySelector(".count").textContent = own.length;
      arrange(
        group.lastChild,
        own.map((step) => (step.node ??= this.#row(step))),
      );
    }
    const bars = this.#steps.map((step) => element("i", { className: toneOf(step) }));
    $("#strip").replaceChildren(element("span", {}, ...bars));
    this.#refresh();
    this.mark();
    if (hadFocus && !$("#results").contains(document.activeElement)) $("#headline").focus({ preventScroll: true });
  }

  named({ file, line }) {
    return this.desk.project.texts.length > 1 ? `${file}:${line}` : `line ${line}`;
  }

  /** `latest` gives the item as the last check found it. */
  #place(item, latest = () => item) {
    const onclick = () => this.desk.goTo(this.#locate(latest()), true);
    return element("button", { className: "where", title: "Show it in the source", onclick }, this.named(item));
  }

  #card(fault) {
    const card = element("article", { className: "note bad", tabIndex: -1 });
    const place = this.#place(fault, () => card.fault);
    const body = element("div", { innerHTML: fault.html });
    const offers = fault.repairs.map(({ html, edits }, at) => {
      const words = at ? "Apply this instead" : "Apply the repair";
      const onclick = () => this.#apply([card.fault.patches[at]]);
      const button = element(
        "button",
        { className: `apply ${at ? "" : "primary"}`, hidden: !edits.length, onclick },
        words,
      );
      const byHand = edits.length
        ? ""
        : element(
            "p",
            { className: "aside" },
            "The source cannot be edited exactly there, so make this change by hand.",
          );
      return element("div", {}, element("div", { innerHTML: html }), button, byHand);
    });
    const others =
      offers.length > 1
        ? element("details", { className: "more" }, element("summary", {}, "Other repairs"), ...offers.slice(1))
        : "";
    body.querySelector(".repairs").append(offers[0] ?? "", others);
    const header = element(
      "header",
      {},
      element("span", { className: "pin" }),
      element("h3", { className: "title" }, fault.title),
      place,
    );
    card.append(header, element("p", { className: "about" }, fault.subject), body);
    return card;
  }

  #row(step) {
    const place = this.#place(step);
    const summary = element("summary", {}, element("b", {}, String(step.line)), element("code", {}, step.source));
    const row = element(
      "details",
      { className: "row-of-step" },
      summary,
      element("p", { className: "about" }, step.id, " ", place),
      element("div"),
    );
    Object.assign(row.dataset, { id: step.id, file: step.file, line: step.line });
    row.ontoggle = () => this.#tell(step, step.html);
    return row;
  }

  /** Mathematics is dear to lay out, so it goes into the page only when its row is open. */
  #tell(step, html) {
    step.html = html;
    if (step.node?.open && html) step.node.lastChild.innerHTML = html;
  }

  #apply(patches) {
    const { project } = this.desk;
    for (const patch of patches) {
      if (!project.canMend(patch)) continue;
      const inverse = project.apply(patch);
      this.#applied.push({ ...inverse, what: patch.what });
      this.#faults = this.#faults.filter((fault) => !fault.patches.includes(patch));
    }
    this.#draw();
    const last = this.#applied.at(-1);
    this.desk.goTo(project.locate(last.edits[0], last.moment), false);
    last.node.querySelector("button").focus();
  }

  /** A repair can be undone only while its own text is as it left it. */
  #refresh() {
    const { project } = this.desk;
    this.#applied = this.#applied.filter((patch) => project.canApply(patch));
    const undo = (patch) => {
      this.desk.goTo(project.locate(patch.edits[0], patch.moment), false);
      project.apply(patch);
      $("#headline").focus();
    };
    const row = (patch) =>
      element(
        "li",
        { className: "good" },
        element("span", { className: "verdict" }, `Repaired ${patch.what}`),
        element(
          "button",
          { className: "undo", onclick: () => undo(patch), ariaLabel: `Undo the repair of ${patch.what}` },
          "Undo",
        ),
      );
    arrange(
      $("#applied"),
      this.#applied.map((patch) => (patch.node ??= row(patch))),
    );
    for (const { node, patches } of this.#faults) {
      node?.querySelectorAll(".apply").forEach((button, at) => (button.disabled = !project.canMend(patches[at])));
    }
    const open = this.#faults.filter(({ patches }) => patches[0] && project.canMend(patches[0])).length;
    Object.assign($("#apply-all"), { hidden: open < 2, textContent: `Apply all ${open} repairs` });
  }

  /** Puts the marks of the file that is shown into the editor. */
  mark() {
    const { editor } = this.desk;
    const marks = [
      ...this.#steps.map((step) => [step, toneOf(step), step.word, step.word === "gap"]),
      ...this.#faults.map((fault) => [fault, "bad", fault.title, true]),
    ].filter(([{ span }]) => span.file === editor.file.name);
    editor.mark(
      marks.map(([item, tone, words, isUnderlined]) => {
        return {
          ...this.#locate(item),
          tone,
          words,
          isUnderlined,
          reveal: () => reveal(item.node),
        };
      }),
    );
  }
}

/** "No slip was found" must not seem to speak of a supplement, or of the paper when a letter was taken for it. */
function leftOut({ texts, main }, read) {
  const names = likeliestFirst(texts.filter((file) => !read.includes(file.name) && !isAside(file))).map(
    ({ name }) => name,
  );
  if (!names.length) return "";
  const others = names.splice(MOST_NAMED).length;
  const listed = new Intl.ListFormat("en-GB").format(others ? [...names, counted(others, "other file")] : names);
  const advice = names.length > 1 ? "To check one, choose" : "To check it, choose";
  return `Not checked: ${listed}, which ${main} does not input. ${advice} it as the main file.`;
}

function reveal(node) {
  if (!node) return;
  for (let at = node.closest("details"); at; at = at.parentNode.closest("details")) at.open = true;
  (node.querySelector(":scope > summary") ?? node).focus({ preventScroll: true });
  node.scrollIntoView({ block: "nearest" });
}

/** Gives `parent` these children, and moves none that need not move. */
function arrange(parent, nodes) {
  const wanted = new Set(nodes);
  for (const child of [...parent.children]) if (!wanted.has(child)) child.remove();
  nodes.forEach((node, at) => parent.children[at] === node || parent.insertBefore(node, parent.children[at] ?? null));
}
