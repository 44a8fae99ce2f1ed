// What a writer sees and does in VS Code. The tests share one window, and run in order.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import * as path from "node:path";
import { after, afterEach, before, test } from "node:test";
import {
  configure,
  folder,
  goToLine,
  home,
  page,
  persist,
  pick,
  row,
  saved,
  serverProcess,
  shoot,
  squiggles,
  start,
  status,
  statusItem,
  stop,
  toast,
  until,
} from "./workbench.mjs";

const sample = (name) => fs.readFileSync(`../essays/${name}`, "utf8");
const STRAY = "サッカーの試合では、後半に交代した選手が決勝のゴールを決めた。";
const REPEATED = "The town library lends books to every child. The town library lends books to every child.";
const map = () => page.frameLocator("iframe.webview").frameLocator("#active-frame");
const marks = () => page.locator(".view-line span span", { hasText: /^¶$/ });
const paragraphs = (name) => saved(name).trim().split(/\n+/).length;

async function replaceText(name, text) {
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
  await until("the new text", () => saved(name) === text);
}

async function chooseAction(hasText) {
  await page.locator(".action-widget .monaco-list-row", { hasText }).waitFor();
  const focused = page.locator(".action-widget .monaco-list-row.focused", { hasText });
  await until(hasText, async () => (await focused.count()) > 0 || page.keyboard.press("ArrowDown"));
  await page.keyboard.press("Enter");
}

async function settled() {
  await page.waitForTimeout(1500);
  await statusItem().locator(".codicon-info").waitFor();
}

before(async () => {
  const files = {
    "library.md": sample("library.md").replace(STRAY, ""),
    "bicycles.md": sample("bicycles.md"),
    "mixed.md": `${sample("library.md")}\n${sample("bicycles.md")}`,
    "plain.txt": sample("library.md").replace("# ", ""),
  };
  // The essays' planted sentences are all that these tests count on the models to find.
  await start(files, {
    "tsunagari.locale": "ja",
    "tsunagari.rules.missing-connective": "off",
    "tsunagari.trace.server": "verbose",
  });
  await page.locator(".explorer-item", { hasText: "library.md" }).click();
  await page.locator(".view-line").first().click();
  await page.keyboard.press("Control+b");
});

afterEach(({ name }) => shoot(`after ${name.slice(0, 40)}`));
after(stop);

test("the tour is offered on first use, and shows a warning, a lens, the review and the map", async () => {
  await toast("on a sample").getByRole("button", { name: "Take the Tour" }).click();
  const step = (title, button, result, act = "waitFor") =>
    persist(async (briefly) => {
      await page.locator(".getting-started-step", { hasText: title }).locator(".step-title").click(briefly);
      await page.locator(".getting-started-step .monaco-button", { hasText: button }).click(briefly);
      await result[act](briefly);
    });
  await step("Read a warning", "Show a Warning", page.locator(".monaco-hover", { hasText: "確からしさ" }));
  await shoot("tour");
  await step(
    "Divide a long paragraph",
    "Show the Marks",
    page.locator(".statusbar", { hasText: "Ln 7, Col 1" }),
  );
  await page.locator(".codelens-decoration a", { hasText: "段落を分ける" }).first().waitFor();
  await step("Review a draft", "Show Places to Reread", row("The recipe"), "click");
  await step("See the flow", "Show the Flow Map", page.locator(".tab", { hasText: "Flow" }));
  await until(
    "the map",
    async () =>
      page.frames().length > 1 &&
      (
        await Promise.all(
          page.frames().map((frame) =>
            frame
              .locator("ol.map")
              .count()
              .catch(() => 0),
          ),
        )
      ).includes(1),
  );
  await shoot("tour-map");
  await page.locator(".tab", { hasText: "Why our town" }).click();
  await pick(">View: Revert and Close Editor");
  await pick(">View: Close All Editor Groups");
  await pick("library.md");
  await page.locator(".view-line", { hasText: "町に図書館は必要か" }).waitFor();
});

test("typing a stray sentence gets a squiggle, and a quick fix removes it", async () => {
  await page.locator(".codelens-decoration a").first().waitFor();
  assert.equal(await squiggles(), 0);
  const column = sample("library.md").split("\n")[4].indexOf(STRAY);
  await goToLine(5);
  for (let step = 0; step < column; step++) await page.keyboard.press("ArrowRight");
  // A phrase at a time, as an IME commits it.
  for (const phrase of STRAY.split(/(?<=[、が])/)) {
    await page.keyboard.insertText(phrase);
    await until("the typing to be saved", () => saved("library.md").includes(phrase));
  }
  assert.equal(saved("library.md"), sample("library.md"));
  await until("the squiggle", async () => (await squiggles()) > 0);
  await until("the status bar", async () => /Tsunagari\s+1 ¶ [1-9]/.test(await status()));
  for (let step = 0; step < 5; step++) await page.keyboard.press("ArrowLeft");
  await pick(">Show or Focus Hover");
  await page.locator(".monaco-hover", { hasText: "確からしさ" }).waitFor();
  await shoot("hover");
  await page.keyboard.press("Escape");
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget .monaco-list-row", { hasText: "この文を削除する" }).waitFor();
  await shoot("fixes");
  await chooseAction("この文を削除する");
  await until(
    "the fix",
    async () => (await squiggles()) === 0 && saved("library.md") === sample("library.md").replace(STRAY, ""),
  );
});

test("the ¶ marks hold still during typing, and the status bar tells of the close reading", async () => {
  await goToLine(7);
  await page.keyboard.press("Control+l");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowLeft");
  await settled();
  const seen = await page.evaluateHandle(() => {
    const seen = { marks: new Set(), spinner: false };
    new MutationObserver(() => {
      seen.marks.add(document.querySelector(".view-lines").textContent.match(/[¶…]/)?.[0] ?? "none");
      if (document.querySelector(".view-lines").textContent.includes("…")) seen.marks.add("…");
      seen.spinner ||= Boolean(document.querySelector('[id$="tsunagari.status"] .codicon-loading'));
    }).observe(document.body, { subtree: true, childList: true, characterData: true, attributes: true });
    return seen;
  });
  const typed = "図書館は、そのような場所になれるはずだ。";
  for (const character of typed) {
    await page.keyboard.insertText(character);
    await page.waitForTimeout(150);
  }
  await settled();
  assert.ok(saved("library.md").includes(`ほとんどない。${typed}`));
  assert.deepEqual(await seen.evaluate(({ marks, spinner }) => [[...marks], spinner]), [["¶"], true]);
});

test("a double click on a ¶ starts a paragraph there", async () => {
  const [text, count] = [saved("library.md"), paragraphs("library.md")];
  await marks().last().hover();
  await page.getByText("Double-click to insert").waitFor();
  await marks().last().dblclick({ delay: 60 });
  await until("the break", () => paragraphs("library.md") === count + 1);
  assert.match(saved("library.md"), /^([^\n]*(必要か|。)\n+)+$/);
  await replaceText("library.md", text);
});

test("a paragraph has one lens, which fits its row and breaks once however fast it is clicked", async () => {
  await settled();
  const [text, lens] = [saved("library.md"), page.locator(".codelens-decoration").last().locator("a")];
  assert.equal(await lens.count(), 1);
  assert.ok((await lens.boundingBox()).width < 500);
  const breaks = Number(/(\d+)か所/.exec(await lens.innerText())?.[1] ?? 1);
  await lens.dblclick();
  await until("the breaks", () => saved("library.md") !== text);
  await settled();
  assert.equal(saved("library.md").length, text.length + 2 * breaks);
  assert.equal(saved("library.md").replaceAll("\n", ""), text.replaceAll("\n", ""));
  assert.equal(await toast("Tsunagari:").count(), 0);
});

test("map of the flow follows the text, and a click on it jumps to the sentence", async () => {
  await pick(">Tsunagari: Show Flow Map");
  await map().locator("#s4").click();
  await page.locator(".statusbar", { hasText: "Ln 5, Col 1" }).waitFor();
  await page.keyboard.insertText("<img src=x>&lt;b&gt;");
  await map().getByText("Updating…").waitFor();
  await map().locator("#s4", { hasText: "<b>図書館" }).waitFor();
  assert.equal(await map().locator("img").count(), 0);
  await map().getByText("Updating…").waitFor({ state: "hidden" });
  const heading = map().locator("h2").last();
  await heading.evaluate((element) => element.scrollIntoView());
  await replaceText("library.md", sample("library.md"));
  await until("its squiggle", async () => (await squiggles()) > 0);
  await map().locator(".finding").waitFor();
  assert.ok(Math.abs(await heading.evaluate((element) => element.getBoundingClientRect().top)) < 2);
  await map().getByText("Updating…").waitFor({ state: "hidden" });
  await shoot("flow-map");
});

test("the map follows the active essay, and comes back after a reload", async () => {
  await pick("bicycles.md");
  await map().locator("h1", { hasText: "bicycles.md" }).waitFor();
  await Promise.all([page.waitForEvent("load"), pick(">Developer: Reload Window")]);
  await map().locator("#s1", { hasText: "Every morning" }).waitFor();
  assert.equal(await toast("on a sample").count(), 0);
});

test("Save As keeps the map and a dismissal, which can be listed and undone", async () => {
  await page.locator(".view-line").first().click();
  await pick(">File: New Untitled Text File");
  await page.locator(".tab.active", { hasText: "Untitled" }).first().waitFor();
  await page.keyboard.insertText(REPEATED);
  await until("the squiggle", async () => (await squiggles()) > 0);
  await map().locator("h1", { hasText: "Untitled" }).waitFor();
  await page.keyboard.press("Control+.");
  await chooseAction("このままでよい");
  await until("the dismissal", async () => (await squiggles()) === 0);
  await pick(">File: Save As...");
  await page.locator(".quick-input-title", { hasText: "Save As" }).waitFor();
  await row("mixed.md").waitFor();
  await page.locator(".quick-input-box input").fill(path.join(folder, "new.md"));
  await page.getByRole("button", { name: "OK" }).click();
  await map().locator("h1", { hasText: "new.md" }).waitFor();
  await until("the stored dismissal", () => fs.existsSync(path.join(folder, ".tsunagari-dismissed.toml")));
  await settled();
  assert.equal(await squiggles(), 0);
  await pick(">Tsunagari: Show Dismissed Findings");
  await row("lends books").waitFor();
  await shoot("dismissed");
  await row("lends books").click();
  await until("the finding to return", async () => (await squiggles()) > 0);
  await pick(">View: Close All Editor Groups");
});

test("a plain-text essay gets an offer to wrap its lines, and an outline", async () => {
  await pick("plain.txt");
  await toast("Long lines").waitFor();
  await shoot("wrapping");
  await toast("Long lines").getByRole("button", { name: "Wrap Lines" }).click();
  await until("wrapped lines", async () => (await page.locator(".view-line").count()) > 15);
  await pick(">Go to Symbol in Editor...");
  await row("町に図書館は必要か").waitFor();
  await shoot("outline");
  await row("また、図書館には司書がいる。").click();
  await page.locator(".statusbar", { hasText: "Ln 7, Col 1" }).waitFor();
});

test("a bad setting is named and spares the rest, and advice is counted with lenses off", async () => {
  await settled();
  const advice = await marks().count();
  assert.match(await status(), new RegExp(`¶ ${advice}\\b`));
  configure({ "tsunagari.sensitivity": "loud", "tsunagari.lenses": false });
  await toast("tsunagari.sensitivity").waitFor();
  await until("the lenses to go", async () => (await page.locator(".codelens-decoration a").count()) === 0);
  await settled();
  assert.match(await status(), new RegExp(`¶ ${advice}\\b`));
  configure({});
});

test("English and mixed essays get findings in each language", async () => {
  for (const [name, count] of [
    ["bicycles.md", 1],
    ["mixed.md", 2],
  ]) {
    await pick(name);
    await until(`findings in ${name}`, async () =>
      new RegExp(`Tsunagari\\s+${count} ¶ [1-9]`).test(await status()),
    );
  }
});

test("paragraphs are proposed for the text below a title, or for the whole essay", async () => {
  const count = paragraphs("mixed.md");
  for (const [line, scope, asked, added] of [
    [1, "私の町では", 2, 1],
    [saved("mixed.md").split("\n").length + 2, "The whole essay", count + 2, 4],
  ]) {
    await goToLine(line);
    await pick(">Tsunagari: Propose Paragraphs");
    await row(scope).waitFor();
    await shoot("scope");
    await row(scope).click();
    await page.locator(".quick-input-message", { hasText: "How many" }).waitFor();
    await page.keyboard.type(`${asked}\n`);
    await until("the new paragraphs", () => paragraphs("mixed.md") === count + added);
  }
});

test("the review lists places to reread, and choosing one selects its sentence", async () => {
  await pick(">Tsunagari: Show Places to Reread");
  const place = row("サッカーの試合");
  await place.waitFor();
  await shoot("review");
  await place.click();
  await page.locator(".statusbar", { hasText: `(${STRAY.length} selected)` }).waitFor();
});

test("dead and missing binaries get a message that says what to do", async () => {
  process.kill(serverProcess(), "SIGKILL");
  await toast("stopped unexpectedly").getByRole("button", { name: "Restart" }).click();
  await until("the restart", async () => /Tsunagari\s+[1-9] ¶/.test(await status()));
  configure({ "tsunagari.serverPath": path.join(home, "missing") });
  await toast("clear the setting tsunagari.serverPath").waitFor();
});
