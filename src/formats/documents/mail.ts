import { type AddressObject, type Attachment, type EmailAddress, type ParsedMail, simpleParser } from "mailparser";
import { InputError } from "../../text/input-error.js";
import { decodeText } from "../files/decode.js";
import { parseAs } from "../files/errors.js";
import { FILE_LIMITS } from "../files/limits.js";
import { DOCUMENT_FORMATS, formatByEnding } from "./formats.js";
import { type Decoder, type SourceDocument, unreadable } from "./source.js";

const FORMAT_OF_TYPE = new Map([
  ["application/pdf", "pdf"],
  ["message/rfc822", "eml"],
  ["text/html", "html"],
  ["text/plain", "text"],
  ["text/csv", "text"],
  ["text/calendar", "text"],
]);

function addressText({ name, address, group }: EmailAddress): string {
  if (group) return group.map(addressText).join(", ") || name;
  return name && address ? `${name} <${address}>` : name || (address ?? "");
}

function headerText(mail: ParsedMail): string {
  const addresses = (field: AddressObject | AddressObject[] = []): string =>
    [field]
      .flat()
      .flatMap(({ value }) => value.map(addressText))
      .join(", ");
  // The date stays as its sender wrote it, so that it doesn't move with our time zone.
  const date = mail.headerLines
    .find(({ key }) => key === "date")
    ?.line.replace(/^date:/i, "")
    .replace(/\s+/g, " ")
    .trim();
  const headers = {
    From: addresses(mail.from),
    To: addresses(mail.to),
    Cc: addresses(mail.cc),
    Date: date,
    Subject: mail.subject,
  };
  return Object.entries(headers)
    .map(([name, value]) => (value ? `${name}: ${value}\n` : ""))
    .join("");
}

/** Nothing for a picture, or any other attachment in which we could not have read text. */
async function readAttachment(
  { filename = "", contentType, content }: Attachment,
  depth: number,
): Promise<SourceDocument | undefined> {
  const format = [formatByEnding(filename), FORMAT_OF_TYPE.get(contentType)].find(
    (name) => name && DOCUMENT_FORMATS.get(name)!.decode,
  );
  if (format === undefined) return undefined;
  const name = filename || "without a name";
  try {
    return await (format === "eml"
      ? readMail(content, name, depth + 1)
      : (await DOCUMENT_FORMATS.get(format)!.decode!())(content, name, {}));
  } catch (error) {
    return unreadable(name, error);
  }
}

async function readMail(bytes: Uint8Array, id: string, depth: number): Promise<SourceDocument> {
  if (depth > FILE_LIMITS.mailNesting) {
    const problem = `Mail is attached to mail more than ${FILE_LIMITS.mailNesting} deep.`;
    throw new InputError("too-deep", { file: id, problem, fix: "Save the inner mail as a file of its own." });
  }
  const options = { skipHtmlToText: true, skipTextToHtml: true, skipTextLinks: true, skipImageLinks: true };
  const mail = await parseAs("mail", id, () => simpleParser(rawMessage(bytes), options));
  if (!mail.headerLines.some(({ key }) => /^[\w-]+$/.test(key))) {
    throw new InputError("damaged-file", {
      file: id,
      problem: "This has no mail headers.",
      fix: "If it is plain text, pass --from text.",
    });
  }
  const body =
    mail.text?.trim() || !mail.html ? (mail.text ?? "") : await (await import("./html.js")).htmlText(mail.html, id);
  const sections = [headerText(mail), body];
  const problems: string[] = [];
  for (const attachment of mail.attachments) {
    const read = await readAttachment(attachment, depth);
    if (read?.problem) problems.push(`Attachment ${read.id}: ${read.problem}`);
    if (read?.text) sections.push(`Attachment: ${read.id}\n${read.text}`);
  }
  const text = `${sections
    .map((section) => section.trimEnd())
    .filter(Boolean)
    .join("\n\n")}\n`;
  return { id, text, ...(problems.length > 0 && { problem: problems.join(" ") }) };
}

/** Mail states its own character sets. One that states none, or has a byte order mark, was saved by an editor as text. */
function rawMessage(bytes: Uint8Array): Buffer {
  const raw = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return raw[0]! < 0x80 && /charset/i.test(raw.toString("latin1"))
    ? raw
    : Buffer.from(decodeText(raw).replace(/\r(?!\n)/g, "\n"));
}

export const decodeMail: Decoder = (bytes, id) => readMail(bytes, id, 0);
