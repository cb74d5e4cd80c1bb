; What JavaScript, TypeScript and TSX share. Of two patterns that find one name, the first decides its kind.

(class_declaration name: (_) @name body: (_) @body) @definition.class
(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(method_definition name: (_) @name body: (_) @body) @definition.method
(pair key: [(property_identifier) (string)] @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method

(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body) (generator_function body: (_) @body)]) @definition.function
((variable_declarator
  name: (identifier) @name
  value: (call_expression function: (_) @_wrapper arguments: (arguments . [(arrow_function body: (_) @body) (function_expression body: (_) @body)]))) @definition.function
  (#match? @_wrapper "^(React[.])?(useCallback|memo|forwardRef)$"))
((lexical_declaration "const" (variable_declarator name: (identifier) @name value: (_) @_value) @definition.constant)
  (#not-match? @_value "^require[(]"))
((variable_declarator name: (identifier) @name value: (_) @_value) @definition.variable (#not-match? @_value "^require[(]"))
(export_statement (lexical_declaration (variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @name @definition.constant (pair_pattern value: (identifier) @name) @definition.constant]))))
; An object inside another gives its name to the functions in it: routes.user.open
((pair key: (property_identifier) @name @field value: (object) @_value) @definition.constant
  (#match? @_value "=>|function|[)] *[{]"))

((export_statement "default" @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function)
((export_statement "default" @name value: (class body: (_) @body)) @definition.class)

; module.exports = function save() {}, exports.save = () => {}, Store.prototype.save = function () {}
((assignment_expression left: (_) @_exports right: (function_expression name: (_) @name body: (_) @body)) @definition.function
  (#eq? @_exports "module.exports"))
((assignment_expression left: (_) @_exports right: (class name: (_) @name body: (_) @body)) @definition.class
  (#eq? @_exports "module.exports"))
((assignment_expression
  left: (member_expression property: (_) @name) @_exports
  right: [(arrow_function body: (_) @body) (function_expression !name body: (_) @body)]) @definition.function
  (#eq? @_exports "module.exports"))
((assignment_expression left: (member_expression property: (_) @name) @_exports right: (class !name body: (_) @body)) @definition.class
  (#eq? @_exports "module.exports"))
((assignment_expression
  left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
  (#match? @_exports "^(module[.])?exports$"))
((assignment_expression
  left: (member_expression object: (member_expression object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method
  (#eq? @_prototype "prototype"))
((assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method
  (#not-match? @owner "^(module|exports)$"))

((call_expression
  function: (_) @_it
  arguments: (arguments . [(string) (template_string)] @name [(arrow_function body: (_) @body) (function_expression body: (_) @body)])) @definition.test
  (#match? @_it "^(it|test|specify|(QUnit|Deno)[.]test)([.](only|skip|concurrent|serial|each|skipIf|runIf)\\b|$)"))

(arrow_function) @scope
[(function_expression) (generator_function) (function_declaration) (method_definition) (class)] @scope.this

;;; graph

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_case)] @block

(call_expression function: (_) @call)
(new_expression constructor: (_) @call)
(decorator [(identifier) (member_expression)] @call)
(return_statement (_) @return)
(arrow_function body: [(new_expression) (call_expression) (identifier)] @return)

(arrow_function parameter: (identifier) @parameter)
(catch_clause parameter: (identifier) @declare)
(assignment_pattern left: (identifier) @declare)
(rest_pattern (identifier) @declare)
(array_pattern (identifier) @declare)
(shorthand_property_identifier_pattern) @declare
(pair_pattern value: (identifier) @declare)
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @declare @member) value: (_) @value)
(variable_declarator name: (object_pattern (pair_pattern key: (_) @member value: (identifier) @declare)) value: (_) @value)
(lexical_declaration (variable_declarator name: (identifier) @declare value: (_)? @value))
(variable_declaration (variable_declarator name: (identifier) @bind value: (_)? @value))
(for_in_statement left: (identifier) @declare "of" right: (_) @each)
(assignment_expression left: (identifier) @assign right: (_) @value)
(assignment_expression left: (member_expression object: (this) @object property: (_) @field) right: (_) @value)
(variable_declarator value: (object (shorthand_property_identifier) @field @value))
(variable_declarator value: (object (pair key: (property_identifier) @field value: [(identifier) (member_expression) (new_expression)] @value)))

(import_statement source: (_) @module)
((import_statement (import_clause (identifier) @alias) source: (_) @module) (#set! imported "default"))
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @module)
(import_statement (import_clause (named_imports (import_specifier name: (_) @imported alias: (_)? @alias))) source: (_) @module)
((call_expression function: (_) @_require arguments: (arguments . (string) @module)) (#match? @_require "^(require|import)$"))

(export_statement "*" @everything source: (_) @module)
(export_statement (namespace_export (_) @export) source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @imported @export !alias)) source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @imported alias: (_) @export)) source: (_) @module)
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @export)) !source)
(export_statement "default" @export value: (_) @value)
(export_statement "default" @export declaration: (_ name: (_) @value))

; The export named "=" is the module as a whole.
((assignment_expression left: (member_expression) @export right: (_) @value) (#eq? @export "module.exports") (#set! name "="))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @export) right: (_) @value)
  (#match? @_exports "^(module[.])?exports$"))
((assignment_expression left: (member_expression) @_exports right: (object (pair key: (_) @export value: (_) @value)))
  (#eq? @_exports "module.exports"))
((assignment_expression left: (member_expression) @_exports right: (object (method_definition name: (_) @export) @value))
  (#eq? @_exports "module.exports"))
