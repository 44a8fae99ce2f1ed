// Runs inside the flow map's page.
import type { Signal, Update } from "./flowMap";

declare function acquireVsCodeApi(): { postMessage(signal: Signal): void };

const editor = acquireVsCodeApi();

// The page's policy allows no other style sheet, but a script may set styles.
const banner = Object.assign(document.createElement("p"), { role: "status", hidden: true });
Object.assign(banner.style, {
  position: "fixed",
  top: "0.5rem",
  right: "1rem",
  margin: "0",
  padding: "0.1rem 0.7rem",
  borderRadius: "1rem",
  background: "var(--vscode-badge-background)",
  color: "var(--vscode-badge-foreground)",
});
document.body.append(banner);

/** The section being read stays where it is, though the lists above it grow and shrink. */
function replaceInPlace(content: Element, fresh: Element): void {
  const tops = (): number[] =>
    Array.from(content.querySelectorAll("h2"), (heading) => heading.getBoundingClientRect().top);
  const before = window.scrollY > 0 ? tops().filter((top) => top < window.innerHeight / 2) : [];
  content.replaceChildren(...Array.from(fresh.childNodes));
  window.scrollBy(0, (tops()[before.length - 1] ?? 0) - (before.at(-1) ?? 0));
}

window.addEventListener("message", ({ origin, data: { html, notice } }: MessageEvent<Update>) => {
  if (origin !== window.origin) {
    return;
  }
  const content = document.querySelector("main");
  const fresh = html && new DOMParser().parseFromString(html, "text/html").querySelector("main");
  if (content && fresh) {
    replaceInPlace(content, fresh);
  }
  Object.assign(content?.style ?? {}, { opacity: notice ? "0.6" : "1", transition: "opacity 0.3s" });
  Object.assign(banner, { textContent: notice, hidden: !notice });
});
editor.postMessage("ready");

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
