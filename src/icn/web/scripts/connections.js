// What a node is connected to, under the headings that the inspector and the fan share. A step is an edge, the node
// that it is followed from, and the node at its far end.
"use strict";

const TEST_DEPTH = 3; // calls, as in `investigate`

const stepsAlong = (from, edges) => edges.map((edge) => ({ from, edge, node: otherEnd(edge, from) }));
const isTestCase = (node) => node.data.kind === "test";

/** The steps by heading: knowledge first, and of that the live and grave first. */
function connectionsOf(node) {
  const order = Object.keys(EDGE_KINDS);
  const byWeight = (a, b) => (isMemory(a) && isMemory(b) ? isLive(b) - isLive(a) || severityRank(a) - severityRank(b) || worstFirst(a, b) : 0);
  const tests = isMemory(node) || isTestCase(node) ? [] : testsOf(node);
  const listed = new Set(tests.map((step) => step.node));
  const isListed = (edge) => (edge.kind === "CAUSED_BY" && edge.source === node) || (["CALLS", "REFERENCES"].includes(edge.kind) && listed.has(edge.source));
  const steps = stepsAlong(node, node.edges.filter((edge) => !isListed(edge)));
  const titled = ({ edge, ...step }) => ({ ...step, edge, title: edge.style[edge.source === node ? "out" : "in"], rank: order.indexOf(edge.kind) });
  const under = (title, rank) => (step) => ({ ...step, title, rank });
  const all = [
    ...steps.map(titled).sort((a, b) => a.rank - b.rank || caveatOf(a.edge).length - caveatOf(b.edge).length || byWeight(a.node, b.node)),
    ...causesOf(node).map(under(EDGE_KINDS.CAUSED_BY.out, order.indexOf("CAUSED_BY"))),
    ...tests.map(under("Tests that reach it", order.indexOf("CALLS") - 0.5)),
  ];
  return Map.groupBy(all.sort((a, b) => a.rank - b.rank), (step) => step.title);
}

/** Every cause at any remove, nearest first. A claim has the causes of the summary that it was recorded under. */
function causesOf(memory) {
  const direct = (effect) => [effect, ...targetsOf(effect, "RECORDED_UNDER")].flatMap((from) => stepsAlong(from, edgesFrom(from, "CAUSED_BY")));
  const found = new Map([[memory, null]]);
  for (const effect of found.keys()) for (const step of direct(effect)) if (!found.has(step.node)) found.set(step.node, step);
  return [...found.values()].slice(1);
}

/** The tests that its memories name as guards, then those that reach it by calls, nearest first. */
function testsOf(code) {
  const found = new Map();
  const known = edgesTo(code, "ANCHORED_TO").map((edge) => edge.source).filter(isLive);
  const recordedWith = (memory) => edgesTo(memory, "RECORDED_UNDER").map((edge) => edge.source);
  for (const guard of known.flatMap((memory) => [...targetsOf(memory, "GUARDED_BY"), ...recordedWith(memory)])) {
    if (guard.data.kind !== "test_evidence" || !isLive(guard)) continue;
    for (const step of stepsAlong(guard, edgesFrom(guard, "ANCHORED_TO"))) if (step.node.type === "test") found.set(step.node, { ...step, caveat: "Guard · " });
  }
  const seen = new Set([code]);
  let frontier = [code, ...(code.type === "symbol" ? code.children : [])].map((node) => ({ node, caveat: "" }));
  for (let depth = 0; depth < TEST_DEPTH; depth++) {
    const doubtOf = ({ edge }) => (edge.kind === "REFERENCES" ? "Uncertain · " : caveatOf(edge)); // passed on, so maybe called
    const ways = (node) => stepsAlong(node, [...edgesTo(node, "CALLS"), ...edgesTo(node, "REFERENCES")]);
    const callers = ({ node, caveat }) => ways(node).map((step) => ({ ...step, caveat: caveat || doubtOf(step) }));
    const reached = frontier.flatMap(callers).sort((a, b) => a.caveat.length - b.caveat.length).filter(({ node }) => !seen.has(node) && seen.add(node));
    for (const step of reached) {
      const test = [step.node, ...step.node.ancestors()].find(isTestCase); // a helper stands for the test that it is in
      if (test && !found.has(test)) found.set(test, { ...step, node: test });
    }
    frontier = reached.filter(({ node }) => !isTestCase(node));
  }
  return [...found.values()];
}
