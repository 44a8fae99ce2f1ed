// Runs inside the flow map's page.
import type { Place } from "./flowMap";

declare function acquireVsCodeApi(): { postMessage(place: Place): void };

const editor = acquireVsCodeApi();

// Only the body is replaced, so the page keeps its scroll position.
window.addEventListener("message", (event: MessageEvent<unknown>) => {
  if (event.origin === window.origin && typeof event.data === "string") {
    const page = new DOMParser().parseFromString(event.data, "text/html");
    document.body.replaceChildren(...Array.from(page.body.childNodes));
  }
});

document.addEventListener("click", (event: MouseEvent) => {
  const clicked = event.target instanceof Element ? event.target : undefined;
  const linked = clicked?.closest("a")?.getAttribute("href");
  const row = linked
    ? document.querySelector<HTMLElement>(linked)
    : clicked?.closest<HTMLElement>("[data-line]");
  if (row) {
    row.scrollIntoView({ block: "nearest" });
    editor.postMessage({ line: Number(row.dataset.line), column: Number(row.dataset.column) });
  }
});
