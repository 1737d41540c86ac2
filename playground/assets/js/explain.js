// Errors in the page's own words. The server's are written for someone with curl and a query string.

/** Pieces of the server's messages, each with what it means in the page. @type {[RegExp, string][]} */
const REWORDINGS = [
  [/^jps /, "Jump points "],
  [/; use auto$/, ". Set Algorithm to Automatic."],
  [/^there is no map "playground-.*/, "This copy of the map has expired. Open the map again."],
  [/^there is no map (".*")$/, "There is no map $1 on this server. Choose one with “Open a map…”."],
  [/ is not in the upload; send multipart.*/, " is missing. Drop it here, or choose it with “Add files…”."],
  [/; send each with its folder.*/, ". The page cannot tell them apart: rename one, or embed them in the map."],
  [/^the map is empty; .*/, "The file is empty. Save it again in its editor, and drop it here."],
  [/; with curl, .*/, ". Save it again in its editor, and drop it here."],
  [/; name (it|each) in costs, with .*/, ". Give $1 a cost below."],
  [/; send it with curl --data-binary.*/, ". Say under “Cut one line into rows of” how wide the map is."],
  [/; send the \.tiled-project file.*/, ". Drop the .tiled-project file here, or choose it with “Add files…”."],
  [/; give colors=true .*/, ". Choose “Colours are terrains”, or set “Darker than this blocks”."],
  [/; give alpha=true .*/, ". Say under “Clear pixels” what they are."],
  [/first_line/g, "“First line”"],
  [/last_line/g, "“Last line”"],
  [/format=(\w+)/g, "the format “$1”"],
  [/colors=true/g, "“Colours are terrains”"],
  [/\b(in|if) costs\b/g, "$1 the table of costs"],
  [/^the key is read-only.*/, "This key may only read. To change maps, give another under “API key”."],
  [/^send a key in the header.*/, "This server needs a key. Give it under “API key”."],
];

/** @param {unknown} error */
export const explain = (error) =>
  REWORDINGS.reduce(
    (text, [theirs, ours]) => text.replace(theirs, ours),
    error instanceof Error ? error.message : String(error),
  );
