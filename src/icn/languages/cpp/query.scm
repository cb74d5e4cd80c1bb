; What C++ adds to the query of C.

(class_specifier name: (_) @name body: (_) @body) @definition.class
(alias_declaration name: (_) @name) @definition.type
((field_declaration type: (_) @returns declarator: (_) @name default_value: (number_literal) @_pure) @definition.function
  (#eq? @_pure "0"))

(lambda_expression) @scope

;;; graph

[(for_range_loop) (if_statement) (catch_clause)] @block
(namespace_definition name: (_) @namespace body: (_) @body)
(namespace_definition "namespace" @namespace !name body: (_) @body)

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(alias_declaration type: (_) @base)
(type_definition type: [(type_identifier) (qualified_identifier) (template_type)] @base)
(trailing_return_type (_) @returns)
(type_parameter_declaration (type_identifier) @type_parameter)

(new_expression type: (_) @call arguments: (_)? @arguments)
(compound_literal_expression type: (_) @call value: (_) @arguments)
(field_initializer . (_) @call . (_) @arguments (#match? @call "^[A-Z].*[^_]$|::"))
(declaration type: (_) @call declarator: (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)] @arguments))
(compound_statement (declaration type: (_) @call @type declarator: (function_declarator parameters: (_) @arguments)))
(compound_statement (declaration type: (_) @type declarator: (function_declarator) @declare @local))
(compound_statement (declaration type: (_) @call declarator: (identifier) @arguments))

(lambda_declarator parameters: (_ (_ type: (_) @type declarator: (_) @parameter)))
(catch_clause parameters: (_ (_ type: (_) @type declarator: (_) @declare)))
(for_range_loop type: (_) @type declarator: (_) @declare right: (_) @each)
(structured_binding_declarator (identifier) @declare)

(using_declaration "namespace" (_) @module @everything)
((using_declaration "using" . (qualified_identifier) @module) @_using (#not-match? @_using "^using\\s+namespace") (#set! last "name"))
(namespace_alias_definition name: (_) @alias (_) @module)
