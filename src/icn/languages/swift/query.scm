(class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition.class
(class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition.struct
(class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition.enum
(class_declaration declaration_kind: "extension" name: (_) @owner) @extension
(protocol_declaration name: (_) @name body: (_) @body) @definition.interface
(typealias_declaration "typealias" . (type_identifier) @name) @definition.type

(function_declaration "func" . _ @name body: (_) @body) @definition.function
(protocol_function_declaration "func" . _ @name) @definition.function
(init_declaration "init" @name body: (_)? @body) @definition.function
(deinit_declaration "deinit" @name body: (_) @body) @definition.function
(subscript_declaration "subscript" @name (computed_property) @body) @definition.function
(property_declaration name: (_ bound_identifier: (_) @name) [(computed_property) (willset_didset_block)] @body) @definition.property
(source_file (property_declaration (value_binding_pattern "let") name: (_ bound_identifier: (_) @name)) @definition.constant)
((property_declaration (modifiers) @_modifiers (value_binding_pattern "let") name: (_ bound_identifier: (_) @name)) @definition.constant
  (#match? @_modifiers "\\bstatic\\b"))

(lambda_literal) @scope

(class_body (property_declaration name: (_ bound_identifier: (_) @name)) @definition.field)
(enum_class_body (property_declaration name: (_ bound_identifier: (_) @name)) @definition.field)
(protocol_property_declaration name: (_ bound_identifier: (_) @name)) @definition.field
(enum_entry name: (_) @name) @definition.field

;;; graph

[(statements) (if_statement) (for_statement) (while_statement) (switch_entry) (catch_block)] @block

(inheritance_specifier inherits_from: (_) @base)
(typealias_declaration "=" . (user_type) @base)
(type_parameter . (type_identifier) @type_parameter (user_type)? @type)

((call_expression . (_) @call (call_suffix) @arguments) (#not-match? @arguments "^\\["))
(constructor_expression constructed_type: (_) @call (constructor_suffix) @arguments)
(function_declaration "->" . (_) @returns)
(protocol_function_declaration "->" . (_) @returns)

(parameter (simple_identifier) @parameter . ":" (_) @type .)
(parameter (simple_identifier) @parameter . ":")
(lambda_parameter (simple_identifier) @parameter . ":" (_) @type .)
(lambda_parameter name: (simple_identifier) @parameter)
(statements (property_declaration name: (_ bound_identifier: (_) @declare) (type_annotation)? @type value: (_)? @value))
(source_file (property_declaration name: (_ bound_identifier: (_) @declare) (type_annotation)? @type value: (_)? @value))
(class_body (property_declaration name: (_ bound_identifier: (_) @field) (type_annotation)? @type value: (_)? @value))
(enum_class_body (property_declaration name: (_ bound_identifier: (_) @field) (type_annotation)? @type value: (_)? @value))
(protocol_property_declaration name: (_ bound_identifier: (_) @field) (type_annotation) @type)
(if_statement bound_identifier: (_) @declare . (type_annotation)? @type . "=" . (_) @value)
(guard_statement bound_identifier: (_) @declare . (type_annotation)? @type . "=" . (_) @value)
(while_statement bound_identifier: (_) @declare . "=" . (_) @value)
(for_statement item: (_ bound_identifier: (_) @declare) collection: (_) @each)
(pattern (pattern (simple_identifier) @declare))

(import_declaration (identifier) @module)
