import {
  type AsyncBuffer,
  asyncBufferFromFile,
  type Compressors,
  cachedAsyncBuffer,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type RowGroup,
} from "hyparquet";
import { compressors, decompressZstd } from "hyparquet-compressors";
import { sum } from "../../numeric/arrays.js";
import { collect } from "../files/bytes.js";
import { parseAs } from "../files/errors.js";
import { FILE_LIMITS, tooLarge } from "../files/limits.js";
import { statOrNothing } from "../files/list.js";
import type { GridRow } from "./cell.js";
import { cellText } from "./cell.js";
import { asStored, converterOf, EXACT_PARSERS } from "./parquet-values.js";

/** A row group is turned into rows a slice at a time, of about this many bytes or cells. */
const SLICE = { bytes: 16 * 1024 * 1024, cells: 1_000_000 };
const FIX = "Save the file with smaller row groups.";

/** Parquet's index is at its end, so only a file on disk can be read a piece at a time. */
async function openBuffer(chunks: AsyncIterable<Buffer>, file: string): Promise<AsyncBuffer> {
  if (statOrNothing(file)?.isFile() && !/\.gz$/i.test(file)) return asyncBufferFromFile(file);
  const { buffer } = new Uint8Array(await collect(chunks, file));
  return { byteLength: buffer.byteLength, slice: (start, end) => buffer.slice(start, end) };
}

/** Each unpacks into just the room that its page states, and a page may state only so much. */
function boundedCompressors(path: string): Compressors {
  const all = { ...compressors, ZSTD: (page: Uint8Array, size: number) => decompressZstd(page, new Uint8Array(size)) };
  const bounded = Object.entries(all).map(([name, unpack]) => [
    name,
    (page: Uint8Array, size: number): Uint8Array => {
      // A column of nulls has an empty page, which the library's LZ4 takes for a damaged one.
      if (size === 0) return new Uint8Array();
      if (size <= FILE_LIMITS.parquetPageBytes) return unpack(page, size);
      throw tooLarge("What a page in it unpacks to", FILE_LIMITS.parquetPageBytes, path, FIX);
    },
  ]);
  return Object.fromEntries(bounded);
}

/** The library reads a column of lists whole, however few rows it is asked for. */
function checkGroup({ total_byte_size: bytes, columns }: RowGroup, path: string): void {
  if (bytes > FILE_LIMITS.rowGroupBytes) throw tooLarge("A row group", FILE_LIMITS.rowGroupBytes, path, FIX);
  const nested = columns.flatMap(({ meta_data: column }) => (column && column.path_in_schema.length > 1 ? column : []));
  if (sum(nested.map((column) => Number(column.total_uncompressed_size))) <= FILE_LIMITS.parquetListBytes) return;
  throw tooLarge(
    "What a row group holds in lists",
    FILE_LIMITS.parquetListBytes,
    path,
    `${FIX} Or leave those columns out.`,
  );
}

/** The names of the columns, then the rows, some at a time. */
export async function* readParquet(chunks: AsyncIterable<Buffer>, path: string): AsyncGenerator<GridRow[]> {
  const whole = await parseAs("Parquet", path, () => openBuffer(chunks, path));
  const metadata = await parseAs("Parquet", path, () => parquetMetadataAsync(whole));
  const { children } = await parseAs("Parquet", path, () => parquetSchema(metadata));
  const columns = children.map(({ element }) => element.name);
  const converters = children.map(converterOf);
  yield [{ cells: columns, line: 0 }];
  const common = {
    metadata: { ...metadata, schema: metadata.schema.map(asStored) },
    compressors: boundedCompressors(path),
    parsers: EXACT_PARSERS,
    utf8: false,
  };
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    checkGroup(group, path);
    const rows = Number(group.num_rows);
    const groupEnd = rowStart + rows;
    const slices = Math.max(Number(group.total_byte_size) / SLICE.bytes, (rows * columns.length) / SLICE.cells);
    // Each slice asks for the same packed bytes.
    const file = cachedAsyncBuffer(whole);
    while (rowStart < groupEnd) {
      const rowEnd = Math.min(groupEnd, rowStart + Math.ceil(rows / slices));
      const records = await parseAs("Parquet", path, () => parquetReadObjects({ ...common, file, rowStart, rowEnd }));
      yield records.map((record, index) => ({
        cells: columns.map((name, column) => cellText(converters[column]!(record[name]))),
        line: rowStart + index + 1,
      }));
      rowStart = rowEnd;
    }
  }
}
