// Builds tsunagari-TARGET.vsix around a binary, with settings taken from that binary's schema.
//   npm run package -- [BINARY [TARGET]]
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import * as os from "node:os";
import * as path from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

/** @typedef {{ properties?: Record<string, Schema>, description?: string, "x-ja"?: string }} Schema */

/**
 * @param {string} name
 * @param {Schema} schema
 * @returns {[string, Schema][]}
 */
function leaves(name, schema) {
  const children = Object.entries(schema.properties ?? {}).filter(([key]) => key !== "version");
  return children.length
    ? children.flatMap(([key, child]) => leaves(`${name}.${key}`, child))
    : [[name, schema]];
}

const [given, target = `${process.platform}-${process.arch}`] = process.argv.slice(2);
const program = target.startsWith("win32") ? "tsunagari.exe" : "tsunagari";
const binary = path.resolve(given ?? path.join("../../target/release", program));
if (!fs.existsSync(binary)) {
  console.error(`${binary} does not exist. Build it first: cargo build --release --locked`);
  process.exit(2);
}
const files = ["package.json", "package.nls.json", "package.nls.ja.json"];
const [manifest, english, japanese] = files.map((file) => JSON.parse(fs.readFileSync(file, "utf8")));

/** @type {Record<string, object>} */
const properties = {
  // Machine scope, so that a downloaded folder's settings cannot name a program to run.
  "tsunagari.serverPath": { type: "string", default: "", scope: "machine", description: "%serverPath%" },
};
const schema = JSON.parse(execFileSync(binary, ["schema"], { encoding: "utf8" }));
for (const [name, { description, "x-ja": translation, ...rest }] of leaves("tsunagari", schema)) {
  properties[name] = { ...rest, description: `%${name}%` };
  [english[name], japanese[name]] = [description, translation];
}
manifest.contributes.configuration = { title: "Tsunagari", properties };
manifest.files = ["*.js", "*.json", "*.md", "LICENSE*", "bin", "l10n", "media", "notices"];

const stage = fs.mkdtempSync(path.join(os.tmpdir(), "tsunagari-vsix-"));
for (const [index, content] of [manifest, english, japanese].entries()) {
  fs.writeFileSync(path.join(stage, files[index] ?? ""), JSON.stringify(content, null, 2));
}
const copies = {
  [`bin/${program}`]: binary,
  "README.md": "README.md",
  l10n: "l10n",
  "LICENSE-MIT": "../../LICENSE-MIT",
  "LICENSE-APACHE": "../../LICENSE-APACHE",
  "NOTICE.md": "../../NOTICE.md",
  notices: "../../models/notices",
  "notices/vscode-languageclient.txt": "node_modules/vscode-languageclient/License.txt",
};
for (const [to, from] of Object.entries(copies)) {
  fs.cpSync(from, path.join(stage, to), { recursive: true });
}
await build({
  entryPoints: ["src/extension.ts"],
  outdir: stage,
  bundle: true,
  minify: true,
  platform: "node",
  external: ["vscode"],
});
await build({ entryPoints: ["src/webview.ts"], outdir: path.join(stage, "media"), bundle: true });
await createVSIX({
  cwd: stage,
  packagePath: path.resolve(`tsunagari-${target}.vsix`),
  target,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
fs.rmSync(stage, { recursive: true });
