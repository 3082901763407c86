import { inflateRawSync } from "node:zlib";
import { fromBufferPromise } from "yauzl";
import { decodeText } from "./decode.js";
import { parseAs } from "./errors.js";
import { FILE_LIMITS, unpacksTooLarge, unpackWithin } from "./limits.js";

const END_MARK = "PK\x05\x06";
/** The record that the mark opens. Its last two bytes give the length of the comment after it. */
const END_RECORD_BYTES = 22;
const STORED = 0;

/** A web server may add a line end or a page to a download. Office passes over that, and the library refuses it. */
function withoutTrailingBytes(bytes: Uint8Array): Buffer {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const mark = zip.lastIndexOf(END_MARK);
  if (mark < 0 || mark + END_RECORD_BYTES > zip.length) throw new Error("it is not a whole zip file");
  return zip.subarray(0, mark + END_RECORD_BYTES + zip.readUInt16LE(mark + END_RECORD_BYTES - 2));
}

/** The files of a zip that `wanted` picks, by name. `limit` is on what they really unpack to, whatever the zip states. */
export function unzip(
  bytes: Uint8Array,
  file: string,
  format: string,
  wanted: (name: string) => boolean,
  limit: number = FILE_LIMITS.treeBytes,
): Promise<Map<string, Buffer>> {
  return parseAs(format, file, async () => {
    const zip = withoutTrailingBytes(bytes);
    const index = await fromBufferPromise(zip, { decodeStrings: false, validateEntrySizes: false });
    const files = new Map<string, Buffer>();
    let room = limit;
    for await (const entry of index.eachEntry()) {
      const name = decodeText(entry.fileNameRaw)
        .replaceAll("\\", "/")
        .replace(/^\.?\//, "");
      if (!wanted(name)) continue;
      if (entry.isEncrypted()) throw new Error("it has a password");
      if (!entry.canDecodeFileData()) throw new Error("it is packed by another method than the usual Deflate");
      const { fileDataStart } = await index.readLocalFileHeaderPromise(entry, { minimal: true });
      const packed = zip.subarray(fileDataStart, fileDataStart + entry.compressedSize);
      const content = entry.compressionMethod === STORED ? packed : unpackWithin(room, inflateRawSync, packed);
      if (content === undefined || content.length > room)
        throw unpacksTooLarge(limit, file, "Cut it into smaller files.");
      files.set(name, content);
      room -= content.length;
    }
    return files;
  });
}
