import { rmSync } from "node:fs";
import { join } from "node:path";
import { cachedFiles, cacheFolder } from "../../formats/files/cache.js";
import { ocrCacheLimit } from "../../formats/ocr/index.js";
import { sum } from "../../numeric/arrays.js";
import { counted } from "../../text/wording.js";

const megabytes = (bytes: number): string => `${(bytes / 1024 / 1024).toFixed(1)} MB`;

export function cache({ clear }: { readonly clear?: boolean }): void {
  const folder = join(cacheFolder(), "ocr");
  const files = cachedFiles(folder);
  const held = `${counted(files.length, "page")} read by OCR, ${megabytes(sum(files.map(({ bytes }) => bytes)))}`;
  if (clear) rmSync(folder, { recursive: true, force: true });
  process.stdout.write(
    clear ? `${folder}: removed ${held}\n` : `${folder}: ${held} of at most ${megabytes(ocrCacheLimit())}\n`,
  );
}
