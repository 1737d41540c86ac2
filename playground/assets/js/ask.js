// One question about the open map, under the movement rules that are chosen.

import { request } from "./api.js";
import { queryCommand } from "./curl.js";
import { follow, onCopy } from "./mirror.js";
import { state } from "./state.js";

/** @import { Copy } from "./copy.js" */

/**
 * The rules that a query has if it names only this profile, or none for "".
 * @param {MapInfo} info
 * @param {string} profile
 */
export function impliedRules(info, profile) {
  const own = info.profiles?.[profile];
  return { profile, diagonal: own?.diagonal ?? info.diagonal, size: own?.size ?? info.size };
}

/**
 * The query fields for the chosen rules, without those that the map or the profile implies.
 * @param {Copy} copy
 */
function movement({ info }) {
  const { profile, diagonal, size } = state.rules;
  const implied = impliedRules(info, profile);
  return {
    profile: profile || undefined,
    diagonal: diagonal === implied.diagonal ? undefined : diagonal,
    size: size === implied.size ? undefined : size,
  };
}

/**
 * Sends a query. Returns its curl command at once, and its answer when that comes.
 * @param {Copy} copy
 * @param {string} route
 * @param {object} fields
 * @returns {{curl: string, answer: Promise<any>}}
 */
export function ask(copy, route, fields) {
  const path = `${copy.path}/${route}`;
  const rules = movement(copy);
  const defaults = Object.values(rules).some(Boolean) ? rules : undefined;
  const body = route === "moves" ? { defaults, ...fields } : { ...fields, ...rules };
  const send = async () => {
    const answer = await onCopy(copy, () => request("POST", path, { ...body, min_version: copy.edited }));
    await follow(copy, answer.map_version);
    return answer;
  };
  // The command leaves the version out, so that it runs on the stored map too.
  return { curl: queryCommand(path, body), answer: send() };
}
