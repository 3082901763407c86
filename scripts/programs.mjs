import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The programs that tests need: the setting that names each, what it is called on the PATH, and its Debian package. */
export const PROGRAMS = {
  chromium: { setting: "CHROMIUM", names: ["chromium", "chromium-browser", "google-chrome"], debian: "chromium" },
  redis: { setting: "REDIS_SERVER", names: ["redis-server", "valkey-server"], debian: "redis-server" },
  libreOffice: { setting: "SOFFICE", names: ["soffice", "libreoffice"], debian: "libreoffice-calc-nogui" },
};

export function findProgram({ setting, names }) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const files = names.flatMap((name) => [name, `${name}.exe`]);
  return process.env[setting] ?? files.flatMap((file) => folders.map((folder) => join(folder, file))).find(existsSync);
}
