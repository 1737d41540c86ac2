// Tells which of some files are maps, and which go beside a map.

/**
 * An `editor` map may need other files, and a `plain` one does not. An LDtk `level` and a `picture` may be either a map
 * or a part of one.
 * @typedef {"editor" | "plain" | "level" | "picture" | "beside"} Role
 */

/** @type {[Role, RegExp][]} */
const BY_NAME = [
  ["editor", /\.(tmx|tmj|ldtk)$/i],
  ["beside", /\.(tsx|tsj|tx|tj|tiled-project)$/i],
  ["level", /\.ldtkl$/i],
  ["picture", /\.(png|jpe?g|gif|bmp|webp)$/i],
];
/** For files that are only called JSON or XML. @type {[Role, RegExp][]} */
const BY_TEXT = [
  ["editor", /"(layers|levels)"\s*:|<map\s/],
  ["beside", /"(tilecount|tiles|object)"\s*:|<(tileset|template)[\s>]/],
];

/**
 * @param {File} file
 * @returns {Promise<Role>}
 */
export async function roleOf(file) {
  const named = BY_NAME.find(([, ending]) => ending.test(file.name));
  const text = /\.(json|xml)$/i.test(file.name) ? await file.text().catch(() => "") : "";
  return (named ?? BY_TEXT.find(([, sign]) => sign.test(text)))?.[0] ?? "plain";
}

/**
 * @param {File[]} files
 * @param {File[]} earlier those of the import that is under way, of which the new ones may be a part
 * @returns {Promise<{maps: File[], beside: File[]}>}
 */
export async function sortFiles(files, earlier) {
  const roles = await Promise.all([...files, ...earlier].map(roleOf));
  const hasEditor = roles.includes("editor");
  /** @type {Record<Role, boolean>} */
  const isMap = {
    editor: true,
    plain: true,
    level: !hasEditor,
    picture: !hasEditor && !roles.includes("beside"),
    beside: false,
  };
  const maps = files.filter((_, index) => isMap[roles[index]]);
  return { maps, beside: files.filter((file) => !maps.includes(file)) };
}
