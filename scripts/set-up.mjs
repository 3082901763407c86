// Makes a fresh clone ready to run and, with --tests, to test. It needs nothing but Node.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { findProgram, PROGRAMS } from "./programs.mjs";

/** What the tools print goes to standard error, so that `npm start` gives only its table on standard output. */
function run(command) {
  execSync(command, { stdio: ["inherit", 2, 2], env: { DEBIAN_FRONTEND: "noninteractive", ...process.env } });
}

function changedAt(file) {
  return statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function installPrograms() {
  const missing = Object.values(PROGRAMS).filter((program) => !findProgram(program));
  if (missing.length === 0) return;
  if (!findProgram({ names: ["apt-get"] })) {
    for (const { names, setting } of missing) {
      console.error(`The tests need ${names[0]}. Install it, or set ${setting} to its path.`);
    }
    process.exit(1);
  }
  const apt = process.getuid() === 0 ? "apt-get" : "sudo apt-get";
  run(`${apt} update`);
  run(`${apt} install --yes --no-install-recommends ${missing.map(({ debian }) => debian).join(" ")}`);
}

/** The tests of encoders need it, and are skipped without it. It is too large for every install. */
function installRuntime() {
  if (changedAt("node_modules/onnxruntime-node") > 0) return;
  try {
    run("npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund onnxruntime-node");
  } catch {
    console.error("onnxruntime-node could not be installed, so the tests of encoders are skipped.");
  }
}

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}
if (process.argv.includes("--tests")) {
  installPrograms();
  installRuntime();
} else await import("./build.mjs");
