// What the import form says about a refusal: what is wrong, and what to do about it in the page.

import { ApiError } from "../api.js";
import { explain, sentence } from "../explain.js";
import { labelOf } from "./import-form.js";

const ADD_IT = "here, or choose it with “Add files…”.";
const SAVE_AGAIN = "Save it again in its editor, and drop it here.";
const either = new Intl.ListFormat("en", { type: "disjunction" });

/** @param {string} name of a tileset, a template or a project */
export const askForMap = (name) => `“${name}” is not a map, but goes with one. Drop the map ${ADD_IT}`;

/** By the kind of cause. Each gets the name of the file at fault. @type {Record<string, (cause: Cause, name: string) => string>} */
const ADVICE = {
  empty_file: (_, name) => `“${name}” is empty. ${SAVE_AGAIN}`,
  broken_file: ({ finding }, name) => `“${name}” is damaged or cut short. ${SAVE_AGAIN} (${sentence(finding)})`,
  not_a_map: (_, name) => askForMap(name),
  missing_file: (_, name) => `The map uses “${name}”, which is missing. Drop it ${ADD_IT}`,
  ambiguous_file: (_, name) =>
    `The map uses several files called “${name}”, which the page cannot tell apart. Rename one, or embed them in the map.`,
  project_needed: ({ finding }) => `${sentence(finding)} Drop the .tiled-project file ${ADD_IT}`,
  option_needed: ({ finding, options = [] }) =>
    `${sentence(finding)} Change the file, or set ${either.format(options.map((option) => `“${labelOf(option)}”`))} below.`,
  unmatched_option: ({ finding }) => `In this file, ${finding}. Choose again below.`,
  costs_needed: ({ finding }) => `${sentence(finding)} Fill in the costs below.`,
};

/**
 * @param {unknown} error
 * @param {string} map the name of the map's file
 */
export function advise(error, map) {
  if (!(error instanceof ApiError)) return explain(error);
  const { code, message, choices, field } = error;
  // JSON that breaks off early cannot even be told to be an editor's.
  const cause = error.cause ?? (code === "malformed_body" ? { kind: "broken_file", finding: message } : undefined);
  const advice = cause && ADVICE[cause.kind]?.(cause, cause.file?.split("/").at(-1) ?? map);
  if (advice) return cause.file && choices.length ? `${advice} If its tiles do not matter, choose below.` : advice;
  if (code === "import_rule_needed") {
    if (!choices.length) return `“${map}” has no layers of tiles or objects. Draw the map in its editor first.`;
    const [{ option }] = choices;
    return `Choose ${["level", "layer"].includes(option) ? `the ${option} to import` : "what blocks movement in this map"}.`;
  }
  return labelOf(field) ? `Check “${labelOf(field)}” below: ${message}.` : explain(error);
}
