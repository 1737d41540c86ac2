// Finding and making elements. Text goes in as text nodes only, so no name or message can become markup.

import { state, watch } from "../state.js";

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

/**
 * Ties a group of radio buttons to the part of the state that has its name.
 * @param {"view" | "overlay"} name
 * @param {(changes: Partial<typeof state>) => unknown} choose
 */
export function bindRadios(name, choose) {
  for (const radio of /** @type {NodeListOf<HTMLInputElement>} */ (document.getElementsByName(name))) {
    radio.addEventListener("change", () => choose({ [name]: radio.value }));
    watch([name], () => {
      radio.checked = radio.value === state[name];
    });
  }
}

/**
 * @param {string} id of a button
 * @param {HTMLElement} source whose text it puts on the clipboard
 */
export function copyOnClick(id, source) {
  const button = find("button", id);
  const label = button.textContent;
  onClick(id, async () => {
    try {
      await navigator.clipboard.writeText(source.textContent);
      button.textContent = "Copied";
    } catch {
      // Only HTTPS and localhost have a clipboard.
      getSelection()?.selectAllChildren(source);
      button.textContent = "Selected: now copy it";
    }
    setTimeout(() => button.replaceChildren(label), 2000);
  });
}

/** @param {Record<string, string | false | null | undefined>} texts by the id of their place */
export function showFigures(texts) {
  for (const [id, text] of Object.entries(texts)) find("dd", id).textContent = text || "–";
}
