// Small helpers for the document. Every text goes in through `textContent`, so none of it can become markup.

const NOTICE_MS = 6000;

/** @type {(id: string) => any} */
export const byId = id => document.getElementById(id);

/** @type {(selector: string) => HTMLElement[]} */
export const all = selector => Array.from(document.querySelectorAll(selector));

/** @type {(tag: string, properties?: object) => any} */
export const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

/** @type {(button: Element) => boolean} */
export const isPressed = button => button.getAttribute("aria-pressed") === "true";

/** @type {(button: Element, pressed: boolean) => void} */
export const setPressed = (button, pressed) => {
  if (button.getAttribute("aria-pressed") !== String(pressed)) button.setAttribute("aria-pressed", String(pressed));
};

/** @type {(target: Node, text: string) => void} Leaves an unchanged text alone, which saves a layout. */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @type {(list: HTMLElement, facts: string[][]) => void} Fills a `dl` with pairs of a label and a text. */
export function showFacts(list, facts) {
  list.replaceChildren(...facts.flatMap(([label, text]) => [
    element("dt", { textContent: label }),
    element("dd", { textContent: text, className: text.includes("\n") ? "lines" : "" }),
  ]));
}

/** @type {(number: number) => string} */
export const withCommas = new Intl.NumberFormat("en").format;

/** @type {(text: string, query: string) => boolean} Whether a text has every word of a query, spaces and case aside. */
export function matchesSearch(text, query) {
  const squeezed = text.toLowerCase().replaceAll(" ", "");
  return query.toLowerCase().split(/\s+/).every(word => squeezed.includes(word));
}

export const randomSeed = () => crypto.getRandomValues(new Uint32Array(1))[0];

/** @type {(message: string) => string} The session's messages start in lower case, as on the command line. */
export const asSentence = message => message.charAt(0).toUpperCase() + message.slice(1);

/** @type {number | undefined} */
let noticeTimer;

/** @type {(message: string, isError?: boolean) => void} Shows a message over the grid for a few seconds. */
export function notify(message, isError = false) {
  const notice = Object.assign(byId("notice"), { textContent: asSentence(message), className: isError ? "error" : "" });
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (notice.textContent = ""), NOTICE_MS);
}

/** @type {(error: Error) => void} */
export const reportError = error => notify(error.message, true);
