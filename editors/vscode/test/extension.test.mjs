// Installs the packaged extension in real VS Code (code-server), and uses it through Chromium.
// With SCREENSHOTS set to a folder, it also saves what it sees.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const home = fs.mkdtempSync(path.join(os.tmpdir(), "tsunagari-vscode-"));
const [folder, settingsFile] = [path.join(home, "essays"), path.join(home, "data/User/settings.json")];
const sample = (name) => fs.readFileSync(`../essays/${name}`, "utf8");
const STRAY = "サッカーの試合では、後半に交代した選手が決勝のゴールを決めた。";
const settings = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.fontFamily": "'Noto Sans Mono CJK JP', monospace",
  "files.autoSave": "afterDelay",
  "files.autoSaveDelay": 50,
  "tsunagari.locale": "ja",
  // The essays' planted sentences are all that these tests count on the models to find.
  "tsunagari.rules.missing-connective": "off",
};
let server, browser, page;

async function until(what, condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 400, `timed out waiting for ${what}`);
    await page.waitForTimeout(100);
  }
}

async function pick(text) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(text);
  await page
    .locator(".quick-input-list .monaco-list-row", { hasText: text.replace(">", "") })
    .first()
    .click();
}

async function goToLine(line) {
  await page.keyboard.press("Control+g");
  await page.locator(".quick-input-box input").fill(`:${line}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: `line ${line}` }).click();
  await page.locator(".quick-input-box input").waitFor({ state: "hidden" });
  await page.locator(".statusbar", { hasText: `Ln ${line}, Col 1` }).waitFor();
}

const saved = (name) => fs.readFileSync(path.join(folder, name), "utf8");
const squiggles = () => page.locator(".squiggly-info").count();
const status = () => page.locator('[id="tsunagari.tsunagari.tsunagari.status"]').innerText();
const shoot = (name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });

before(async () => {
  fs.mkdirSync(folder);
  fs.mkdirSync(path.dirname(settingsFile), { recursive: true });
  fs.writeFileSync(settingsFile, JSON.stringify(settings));
  fs.writeFileSync(path.join(folder, "library.md"), sample("library.md").replace(STRAY, ""));
  fs.writeFileSync(path.join(folder, "bicycles.md"), sample("bicycles.md"));
  fs.writeFileSync(path.join(folder, "mixed.md"), `${sample("library.md")}\n${sample("bicycles.md")}`);
  const places = [
    "--config",
    path.join(home, "config.yaml"),
    "--user-data-dir",
    path.join(home, "data"),
    "--extensions-dir",
    path.join(home, "extensions"),
  ];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync(
    "code-server",
    [...places, "--install-extension", path.resolve(`tsunagari-${process.platform}-${process.arch}.vsix`)],
    { env },
  );
  const flags =
    "--bind-addr 127.0.0.1:0 --auth none --disable-telemetry --disable-update-check --disable-workspace-trust";
  server = spawn("code-server", [...places, ...flags.split(" "), folder], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const address = await new Promise((resolve, reject) => {
    server.on("exit", () => reject(new Error("code-server stopped")));
    server.stdout.on("data", (line) => {
      const found = /http:\/\/127\.0\.0\.1:\d+/.exec(line);
      if (found) resolve(found[0]);
    });
  });
  browser = await chromium.launch({
    executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  });
  page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(60000);
  await page.goto(address);
  await page.locator(".explorer-item", { hasText: "library.md" }).click();
  await page.locator(".view-line").first().click();
  await page.keyboard.press("Control+b");
});

after(async () => {
  await browser?.close();
  if (server) process.kill(-server.pid, "SIGKILL");
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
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
  const removal = page.locator(".action-widget .monaco-list-row.focused", { hasText: "この文を削除する" });
  await until("the removal", async () => (await removal.count()) > 0 || page.keyboard.press("ArrowDown"));
  await page.keyboard.press("Enter");
  await until(
    "the fix",
    async () => (await squiggles()) === 0 && saved("library.md") === sample("library.md").replace(STRAY, ""),
  );
});

test("clicking a lens splits the paragraph", async () => {
  const text = saved("library.md");
  await page.locator(".codelens-decoration a", { hasText: "から段落を分ける" }).first().click();
  await until("the break", () => saved("library.md").length === text.length + 2);
  assert.equal(saved("library.md").replaceAll("\n", ""), text.replaceAll("\n", ""));
});

test("map of the flow follows the text, and a click on it jumps to the sentence", async () => {
  await pick(">Tsunagari: Show Flow Map");
  const map = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await map.locator("#s4").click();
  await page.locator(".statusbar", { hasText: "Ln 5, Col 1" }).waitFor();
  await page.keyboard.insertText("<img src=x>&lt;b&gt;");
  await map.locator("#s4", { hasText: "<b>図書館" }).waitFor();
  assert.equal(await map.locator("img").count(), 0);
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(sample("library.md"));
  await until("the new text", () => saved("library.md") === sample("library.md"));
  await until("its squiggle", async () => (await squiggles()) > 0);
  await map.locator(".finding").waitFor();
  await shoot("flow-map");
  await pick(">View: Close All Editor Groups");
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

test("proposing paragraphs makes as many as were asked for", async () => {
  const lines = saved("mixed.md").split("\n").length;
  await goToLine(7);
  await pick(">Tsunagari: Propose Paragraphs");
  await page.locator(".quick-input-message", { hasText: "How many" }).waitFor();
  await page.keyboard.type("4\n");
  await until("four paragraphs", () => saved("mixed.md").split("\n").length === lines + 6);
});

test("the review lists places to reread, and choosing one selects its sentence", async () => {
  await pick(">Tsunagari: Show Places to Reread");
  const place = page.locator(".quick-input-list .monaco-list-row", { hasText: "サッカーの試合" });
  await place.waitFor();
  await shoot("review");
  await place.click();
  await page.locator(".statusbar", { hasText: `(${STRAY.length} selected)` }).waitFor();
});

test("dead and missing binaries get a message that says what to do", async () => {
  execFileSync("pkill", ["-KILL", "-f", path.join(home, "extensions/.*/bin/tsunagari")]);
  const toast = page.locator(".notification-toast", { hasText: "stopped unexpectedly" });
  await toast.getByRole("button", { name: "Restart" }).click();
  await until("the restart", async () => /Tsunagari\s+2 ¶/.test(await status()));
  const machine = path.join(home, "data/Machine/settings.json");
  fs.writeFileSync(machine, JSON.stringify({ "tsunagari.serverPath": path.join(home, "missing") }));
  await page.locator(".notification-toast", { hasText: "clear the setting tsunagari.serverPath" }).waitFor();
});
