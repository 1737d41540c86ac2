// What a map's id may be. The page checks that itself, as an id such as `..` would lead a request to another route.

export const ID_RULE = "An id has up to 128 letters, digits and . _ : -, and starts with a letter or a digit.";

/** @param {string} text */
export const isId = (text) => /^[a-z\d][\w.:-]{0,127}$/i.test(text);

/** An id made of a file's or a sample's name. @param {string} name */
export const idFrom = (name) =>
  name
    .replace(/\.(tm[xj]|ldtkl?|[ct]sv|txt|png|map|json|xml)$/i, "")
    .replace(/[^\w.:-]+/g, "-")
    .replace(/^[^a-z\d]+|-$/gi, "")
    .slice(0, 128);
