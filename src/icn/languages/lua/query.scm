(function_declaration
  name: [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name) (method_index_expression table: (_) @owner method: (_) @name)]
  body: (_)? @body) @definition.function
(assignment_statement
  (variable_list . [(identifier) @name (dot_index_expression table: (_) @owner field: (_) @name)] .)
  (expression_list . (function_definition body: (_)? @body) .)) @definition.function
(chunk [
  (assignment_statement (_ . (identifier) @name .) (expression_list . (table_constructor (field value: (function_definition))) @body .)) @definition.class
  (_ (assignment_statement (_ . (identifier) @name .) (expression_list . (table_constructor (field value: (function_definition))) @body .)) @definition.class)])
((chunk [
  (assignment_statement (_ . (identifier) @name .) (expression_list . (_) @body .)) @definition.class
  (_ (assignment_statement (_ . (identifier) @name .) (expression_list . (_) @body .)) @definition.class)])
  (#match? @body "^(\\{\\s*\\}$|setmetatable\\b|[\\w.]+[:.]extend\\b|class\\b)"))
((chunk [
  (assignment_statement (variable_list (identifier) @name) (expression_list) @_value) @definition.variable
  (variable_declaration (assignment_statement (variable_list (identifier) @name) (expression_list) @_value) @definition.variable)])
  (#not-match? @_value "^require\\b"))
(field name: (identifier) @name value: (function_definition body: (_)? @body)) @definition.method
((function_call name: (identifier) @_it arguments: (_ . (string) @name . (function_definition body: (_)? @body)))
  @definition.test (#any-of? @_it "it" "test"))

(function_definition) @scope

;;; graph

[(block) (for_statement)] @block

(function_call name: (_) @call)
(return_statement (expression_list . (_) @return .))

(parameters (identifier) @parameter)
(variable_declaration (variable_list (identifier) @declare))
(variable_declaration (assignment_statement (variable_list (identifier) @declare)))
(variable_declaration (assignment_statement (variable_list . (identifier) @declare) (expression_list . (_) @value)))
(for_generic_clause (variable_list (identifier) @declare))
(for_numeric_clause name: (_) @declare)

((function_call name: (identifier) @_require arguments: (_ . (string) @module)) (#eq? @_require "require"))
((chunk (return_statement (expression_list . (_) @value .)) @export) (#set! name "="))
