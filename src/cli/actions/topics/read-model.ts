import { readTextFile } from "../../../formats/index.js";
import type { TopicModel } from "../../../topics/model.js";
import { parseTopicModel } from "../../../topics/model-file.js";

export async function readTopicModel(file: string): Promise<TopicModel> {
  return parseTopicModel(await readTextFile(file), file);
}
