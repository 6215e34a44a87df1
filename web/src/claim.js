// The second tab: proves or explores one claim.

import { $, complaint, element, notify, save } from "./dom.js";
import { keep } from "./storage.js";

const CHAIN = { network: "h -> c -> e", regular: true };
const EXAMPLES = [
  [
    "Support passes down a chain",
    { question: "prove", claim: "P(e|h) > P(e)", assume: "P(c|h) > P(c)\nP(e|c) > P(e)", ...CHAIN },
  ],
  [
    "But not without the chain",
    { question: "prove", claim: "P(e|h) > P(e)", assume: "P(c|h) > P(c)\nP(e|c) > P(e)", regular: true },
  ],
  ["The sign of the support", { question: "sign", claim: "P(e|h) - P(e)", ...CHAIN }],
  ["An assumption too many", { question: "assumptions", claim: "x/y + y/x >= 2", assume: "x > 0\ny > 0\nx < y" }],
];

export class Claim {
  #isBusy = false;
  #asked = ""; // the fields that the answer is for

  constructor(engine, timeout, stored) {
    Object.assign(this, { engine, timeout, form: $("#question") });
    this.#fill(stored ?? {});
    this.form.oninput = () => this.#keep();
    this.form.onsubmit = (event) => {
      event.preventDefault();
      this.ask();
    };
    // Enter in a field clicks the button too, and then means to ask again.
    $("#ask").onclick = (event) => {
      if (!this.#isBusy || (!event.detail && document.activeElement !== event.target)) return;
      event.preventDefault();
      engine.stop("claim");
      this.#show("stopped", element("p", {}, "Stopped."));
    };
    $("#claim-examples").append(
      ...EXAMPLES.map(([title, fields]) => {
        const onclick = () => this.#try(fields);
        return element("button", { type: "button", onclick }, title, element("small", {}, fields.claim));
      }),
    );
  }

  get #fields() {
    const fields = Object.fromEntries(new FormData(this.form));
    return { ...fields, regular: "regular" in fields };
  }

  #try(example) {
    const own = this.#fields;
    const isOf = (fields) => ["claim", "assume", "network"].every((name) => (fields[name] ?? "") === own[name]);
    if (!isOf({}) && !EXAMPLES.some(([, fields]) => isOf(fields))) {
      notify("The example took the place of your claim.", { action: ["Bring it back", () => this.#fill(own)] });
    }
    this.#fill(example);
    this.ask();
  }

  #fill({ question = "prove", claim = "", assume = "", network = "", regular = false }) {
    for (const [name, value] of Object.entries({ question, claim, assume, network }))
      this.form.elements[name].value = value;
    this.form.elements.regular.checked = regular;
    this.#keep();
  }

  #keep() {
    $("#claim-label").textContent = this.#fields.question === "sign" ? "Expression" : "Claim";
    keep("claim", this.#fields);
    this.#compare();
  }

  #compare() {
    const isAnswered = $("#answer").dataset.state === "done";
    $("#answer").classList.toggle("stale", isAnswered && this.#asked !== JSON.stringify(this.#fields));
  }

  #show(state, ...nodes) {
    this.#isBusy = state === "working";
    $("#ask").textContent = this.#isBusy ? "Stop" : "Ask";
    $("#answer").dataset.state = state;
    $("#answer").replaceChildren(...nodes);
    this.#compare();
    $("#answer").scrollIntoView({ block: "nearest" });
  }

  ask() {
    if (!this.form.reportValidity()) return;
    const fields = this.#fields;
    this.#asked = JSON.stringify(fields);
    const assume = fields.assume.split(/\r?\n/).filter((line) => line.trim());
    const work = (words) =>
      this.#show("working", element("p", { className: "aside" }, words), element("progress", { ariaLabel: words }));
    work("Waiting for symvet");
    this.engine.ask("claim", { ...fields, type: "claim", assume, timeout: this.timeout() }, (event) => {
      if (event.type === "begun") work("Working");
      if (event.type === "refused" || event.type === "failed")
        this.#show("refused", element("pre", { className: "error" }, complaint(event)));
      if (event.type === "answer") {
        const onclick = () => save("claim.tex", new Blob([event.latex]));
        this.#show(
          "done",
          element("div", { innerHTML: event.html }),
          element("button", { onclick }, "Download as LaTeX"),
        );
      }
    });
    this.engine.defer("check");
  }
}
