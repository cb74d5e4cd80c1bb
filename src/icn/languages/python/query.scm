(class_definition name: (identifier) @name body: (_) @body) @definition.class
(function_definition name: (identifier) @name return_type: (_)? @returns body: (_) @body) @definition.function
((assignment left: (identifier) @name) @definition.constant (#match? @name "^_*[A-Z][A-Z0-9_]*$")
  (#not-match? @definition.constant "= *(\\w+[.])?(TypeVar|ParamSpec)[(]"))

[(lambda) (list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope
; What a script binds under `if __name__ == "__main__":` is not there for those who import it.
((if_statement condition: (comparison_operator . (identifier) @_name) consequence: (_) @scope) (#eq? @_name "__name__"))

; Each body is a block, but naming it would double the time to compile this.
(class_definition body: (_ (assignment left: (identifier) @name) @definition.field))
((function_definition name: (_) @_init body: (_ (assignment left: (attribute object: (identifier) @_self attribute: (_) @name)) @definition.field @constructed))
  (#eq? @_init "__init__") (#eq? @_self "self"))

;;; graph

(if_statement consequence: (_) @block)
[(elif_clause) (else_clause) (for_statement) (while_statement) (except_clause) (case_clause)] @block
(try_statement body: (_) @block)

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript) (call)] @base))

(call function: (_) @call)
(decorator [(identifier) (attribute)] @call)
(decorator [(identifier) @decorator (attribute) @decorator (call function: (_) @decorator)])
(return_statement (_) @return)

(parameters . [(identifier) @receiver (typed_parameter . (identifier) @receiver)])
(parameters (_) . (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(default_parameter name: (identifier) @parameter)
(typed_parameter . (identifier) @parameter type: (_) @type)
(typed_default_parameter name: (identifier) @parameter type: (_) @type)
(list_splat_pattern (identifier) @parameter)
(dictionary_splat_pattern (identifier) @parameter)

(assignment left: (identifier) @bind type: (_)? @type right: (_)? @value)
(assignment left: (attribute object: (identifier) @object attribute: (_) @field) type: (_)? @type right: (_)? @value)
(named_expression name: (_) @bind value: (_) @value)
(pattern_list (identifier) @bind)
(tuple_pattern (identifier) @bind)
(for_statement left: (identifier) @bind right: (_) @each)
(for_in_clause left: (identifier) @parameter right: (_) @each)
(with_item value: (as_pattern . (_) @entered alias: (as_pattern_target (identifier) @bind)))
(except_clause (as_pattern . (_) @type alias: (as_pattern_target (identifier) @bind)))

; `import a.b` binds `a`.
(import_statement name: (dotted_name . (identifier) @alias @module))
(import_statement name: (dotted_name (identifier) . (identifier) .) @module)
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias))
(import_from_statement module_name: (_) @module name: (dotted_name) @imported)
(import_from_statement module_name: (_) @module name: (aliased_import name: (_) @imported alias: (_) @alias))
(import_from_statement module_name: (_) @module (wildcard_import) @everything)
