// Names the selection in the page's address. Code is named by its path and name, since the id of its node is only
// a position, which the next edit gives to other code.
"use strict";

const nameOf = ({ data }) => (data.line ? `${data.path}::${data.name}` : `${data.path}${data.type === "file" ? "" : "/"}`);
const namesakesOf = (graph, name) => graph.code.filter((node) => name.startsWith(node.data.path) && nameOf(node) === name);

function addressOf(graph, node) {
  if (!node || isMemory(node)) return node ? `#${node.id}` : "";
  const nth = namesakesOf(graph, nameOf(node)).indexOf(node);
  return `#${encodeURIComponent(nameOf(node)).replace(/%2F|%3A/g, decodeURIComponent)}${nth ? `@${nth + 1}` : ""}`;
}

/** The nodes that the address may mean. The start of a memory's id will do. */
function nodesAt(graph, hash) {
  const [encoded, nth = 1] = hash.slice(1).split("@");
  const name = new URLSearchParams(`name=${encoded}`).get("name"); // which forgives a stray %
  const code = namesakesOf(graph, name)[nth - 1];
  const memories = graph.memories.filter(({ id }) => id.startsWith(name.toLowerCase()));
  return code ? [code] : memories.some(({ id }) => id === name) ? [graph.byId.get(name)] : memories;
}
