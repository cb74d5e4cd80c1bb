// Builds elements. Every string becomes a text node, so nothing that a memory says can become markup.
"use strict";

const byId = (id) => document.getElementById(id);
const clamp = (value, least, most) => Math.min(most, Math.max(least, value));

/** el("span.badge", {title: "…"}, ...children). Empty children are left out. */
function el(selector, properties, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = Object.assign(document.createElement(tag), properties);
  element.classList.add(...classes);
  return fill(element, ...children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** An ink is the name of a colour in explorer.css. */
function tinted(element, ink) {
  element.style.setProperty("--tint", `var(--${ink})`);
  return element;
}

const badge = (text, ink) => tinted(el("span.badge", {}, text), ink);
const number = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const heading = (text, count) => el("h3", {}, text, count && el("span.count", {}, number(count)));
const day = (timestamp) => timestamp.slice(0, 10);

/** NEEDS_REVIEW gives "Needs review". */
const words = (constant) => constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll("_", " ");

/** Text with its `quoted code` set apart. */
const withCode = (text) => text.split(/(?<!`)`([^`\n]+)`(?!`)/).map((part, i) => (i % 2 ? el("code", {}, part) : part));

/** The same for a text of several lines, whose fenced blocks keep their layout. */
const withBlocks = (text) =>
  text.split(/^[ \t]*```.*\n([^]*?)\n[ \t]*```[ \t]*$\n?/m).map((part, i) => (i % 2 ? el("pre", {}, part) : withCode(part)));

/** A long name or path, with places to break it. */
const breakable = (name) => name.split(/(?<=[./_])(?=[^./_])|(?<=[a-z]{4})(?=[A-Z][a-z]{3})/).map((part) => [part, el("wbr")]);

/** A line that names a node and leads to it. */
function nodeRow(node, onclick, detail = describe(node)) {
  const text = el("span", {}, el("b", {}, withCode(node.name)), el("small", { title: detail }, detail));
  return el("button.row", { onclick }, glyphElement(node.look), text);
}

/** The first few rows of a long list, and a button for more. */
function shortList(items, render, limit) {
  const rest = items.slice(limit);
  const onclick = () => more.replaceWith(shortList(rest, render, 200));
  const more = el("button.link", { onclick }, `${number(rest.length)} more`);
  return el("div", {}, items.slice(0, limit).map(render), rest.length && more);
}

function toast(message) {
  const element = fill(byId("toast"), message);
  element.hidden = false;
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => (element.hidden = true), 2500 + 40 * message.length);
}
