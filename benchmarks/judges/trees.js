// Prints each file of a folder that tsc parses, with a digest of its tree.
const { createHash } = require("crypto");
const { readFileSync, readdirSync } = require("fs");
const ts = require("typescript");

// The one listed exception: what reads such a template ignores its indentation.
const FREE_FORM_TAG = /^(css|keyframes|createGlobalStyle|gql|graphql|styled\b.*|.*\.each)$/s;

function describe(node, source, isFreeForm) {
  const parts = [];
  if (ts.isTaggedTemplateExpression(node)) isFreeForm = FREE_FORM_TAG.test(node.tag.getText(source));
  else if (!ts.isTemplateLiteral(node) && !ts.isTemplateSpan(node) && !ts.isTemplateLiteralToken(node)) isFreeForm = false;
  ts.forEachChild(node, (child) => void parts.push(describe(child, source, isFreeForm)));
  if (ts.isEmptyStatement(node) || ts.isSemicolonClassElement(node)) return "";
  if (ts.isParenthesizedExpression(node) && !ts.isOptionalChain(node.expression)) return parts[0];
  if ((ts.isUnionTypeNode(node) || ts.isIntersectionTypeNode(node)) && parts.length === 1) return parts[0];
  let text = ts.isSourceFile(node) ? "" : (node.text ?? "");
  if (isFreeForm) text = text.replace(/\n[ \t]+/g, "\n");
  if (ts.isJsxText(node) && !(text = text.replace(/^\s*\n\s*|\s*\n\s*$/g, "").replace(/\s+/g, " "))) return "";
  const marks = [node.operator, node.token, node.isTypeOnly, node.flags & ts.NodeFlags.BlockScoped];
  return `(${node.kind} ${JSON.stringify(text)} ${marks} ${parts.join("")})`;
}

const folder = process.argv[2];
for (const name of readdirSync(folder)) {
  const tree = ts.createSourceFile(name, readFileSync(`${folder}/${name}`, "utf8"), ts.ScriptTarget.Latest);
  if (!tree.parseDiagnostics.length) console.log(name, createHash("md5").update(describe(tree, tree)).digest("hex"));
}
