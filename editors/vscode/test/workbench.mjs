// Installs the packaged extension in real VS Code (code-server), and works it through Chromium.
// With SCREENSHOTS set to a folder, it also saves what it sees.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { chromium } from "playwright-core";

export const home = fs.mkdtempSync(path.join(os.tmpdir(), "tsunagari-vscode-"));
export const folder = path.join(home, "essays");
const settingsFile = path.join(home, "data/User/settings.json");
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Light Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.fontFamily": "'Noto Sans Mono CJK JP', monospace",
  "files.autoSave": "afterDelay",
  "files.autoSaveDelay": 50,
};

export let page;
let server, browser;

export async function until(what, condition) {
  for (let tries = 0; !(await condition()); tries++) {
    assert.ok(tries < 400, `timed out waiting for ${what}`);
    await page.waitForTimeout(100);
  }
}

/** VS Code drops a click on what is still moving, and closes a list when the focus shifts late. */
export async function persist(attempt) {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt({ timeout: 8000 });
    } catch (error) {
      if (tries === 6) throw error;
    }
  }
}

export async function pick(text) {
  await persist(async (briefly) => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(text, briefly);
    await row(text.replace(">", "")).click(briefly);
  });
}

export async function goToLine(line) {
  await page.keyboard.press("Control+g");
  await page.locator(".quick-input-box input").fill(`:${line}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: `line ${line}` }).click();
  await page.locator(".quick-input-box input").waitFor({ state: "hidden" });
  await page.locator(".statusbar", { hasText: `Ln ${line}, Col 1` }).waitFor();
}

export const saved = (name) => fs.readFileSync(path.join(folder, name), "utf8");
export const squiggles = () => page.locator(".squiggly-info").count();
export const statusItem = () => page.locator('[id="tsunagari.tsunagari.tsunagari.status"]');
export const status = () => statusItem().innerText();
export const row = (hasText) => page.locator(".quick-input-list .monaco-list-row", { hasText }).first();
export const toast = (hasText) => page.locator(".notification-toast", { hasText });
export const shoot = (name) =>
  process.env.SCREENSHOTS && page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });

/** Sets the machine's settings, the only ones that code-server notices a change to. */
export function configure(settings) {
  fs.writeFileSync(path.join(home, "data/Machine/settings.json"), JSON.stringify(settings));
}

/** The language server that this VS Code started. */
export const serverProcess = () =>
  Number(execFileSync("pgrep", ["-n", "-x", "-s", String(server.pid), "tsunagari"]));

export async function start(files, settings) {
  fs.mkdirSync(folder);
  fs.mkdirSync(path.dirname(settingsFile), { recursive: true });
  fs.writeFileSync(settingsFile, JSON.stringify({ ...SETTINGS, ...settings }));
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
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
}

export async function stop() {
  await browser?.close();
  if (server) process.kill(-server.pid, "SIGKILL");
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
