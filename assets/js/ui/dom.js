// Finding and making elements. Text goes in as text nodes only, so no name or message can become markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 */
export function find(tag, id) {
  const element = document.querySelector(`${tag}#${id}`);
  if (!element) throw new Error(`the page has no ${tag}#${id}`);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/**
 * @param {string} id of a button
 * @param {() => unknown} action
 */
export const onClick = (id, action) => find("button", id).addEventListener("click", () => action());

/**
 * @param {string} id of a file input
 * @param {(files: File[]) => void} action
 */
export function onFiles(id, action) {
  const input = find("input", id);
  input.addEventListener("change", () => {
    if (input.files?.length) action([...input.files]);
    // Or choosing the same file again would do nothing.
    input.value = "";
  });
}
