// The list, under Open, of the other papers that this browser keeps.

import { $, element } from "./dom.js";
import { discard, drafts } from "./storage.js";

/** `isOpen` says whether a draft is the one on the page, and `open` puts one there. */
export function listEarlier(isOpen, open) {
  const row = (draft) => {
    const when = new Date(draft.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    const erase = () => confirm(`Erase ${draft.main} of ${when} from this browser?`) && discard(draft, draft.id);
    return element(
      "li",
      {},
      element("button", { onclick: () => open(draft) }, `${draft.main}, ${when}`, element("small", {}, draft.opening)),
      element("button", { onclick: erase, ariaLabel: `Erase ${draft.main} of ${when}` }, "Erase"),
    );
  };
  $("#open").addEventListener("toggle", async () => {
    const others = $("#open").open ? (await drafts()).filter((draft) => !draft.isBlank && !isOpen(draft)) : [];
    $("#earlier ul").replaceChildren(...others.map(row));
    $("#earlier").hidden = !others.length;
  });
}
