(class_definition name: (_) @name body: (_) @body) @definition.class
(mixin_declaration (identifier) @name (class_body) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(enum_constant name: (_) @name) @definition.field
(type_alias . (type_identifier) @name "=") @definition.type
(extension_declaration class: (type_identifier) @owner) @extension

; The body stands for the definition, and its signature is one of the `attributes` before it.
(program [(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)]
  . (function_body) @body @definition.function)
((method_signature [
    (function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (factory_constructor_signature (identifier) @name . (formal_parameter_list))
    (operator_signature (binary_operator) @name)])
  . (function_body) @body @definition.method)
(declaration [
    (function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)
    (constructor_signature (identifier) @name . (formal_parameter_list))
    (constant_constructor_signature (identifier) @name . (formal_parameter_list))
    (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))]) @definition.method
(lambda_expression (function_signature name: (_) @name) (function_body) @body) @definition.function
(static_final_declaration . (identifier) @name) @definition.constant
(program (initialized_identifier_list (initialized_identifier . (identifier) @name) @definition.variable))
(declaration (initialized_identifier_list (initialized_identifier . (identifier) @name) @definition.field))
((expression_statement . (identifier) @_test .
  (selector (argument_part (arguments . (argument (string_literal) @name) . (argument (function_expression body: (_) @body))))))
  @definition.test (#any-of? @_test "test" "testWidgets"))

(function_expression) @scope

;;; graph

[(block) (for_statement)] @block

(superclass (type_identifier) @base)
(mixins (type_identifier) @base @mixin)
(interfaces (type_identifier) @base)
(mixin_declaration (type_identifier) @base)

(selector (argument_part (arguments) @arguments)) @invocation
(cascade_section (argument_part (arguments) @arguments) @invocation)
(new_expression (arguments) @arguments) @invocation
(const_object_expression (arguments) @arguments) @invocation
(constructor_invocation (arguments) @arguments) @invocation
(function_signature . (type_identifier) @returns)
(getter_signature . (type_identifier) @returns)
(factory_constructor_signature . (identifier) @returns)
(constructor_signature . (identifier) @returns)
(constant_constructor_signature (const_builtin) . (identifier) @returns)

(formal_parameter (identifier) @parameter)
(formal_parameter . (type_identifier) @type (identifier) @parameter)
(initialized_variable_definition name: (_) @declare)
(initialized_variable_definition (type_identifier) @type name: (_) @declare)
(initialized_variable_definition name: (_) @declare value: (_)) @value
(for_loop_parts name: (_) @declare value: (_)) @each
(declaration (type_identifier) @type (initialized_identifier_list (initialized_identifier . (identifier) @field)))
(declaration (initialized_identifier_list (initialized_identifier . (identifier) @field (_)) @value))
(static_final_declaration . (identifier) @bind) @value

(import_specification (configurable_uri . (uri) @module) . (identifier) @alias)
((import_specification (configurable_uri . (uri) @module) @everything) @_all (#not-match? @_all "['\"]\\s+(deferred\\s+)?as\\s"))
(library_export (configurable_uri . (uri) @module) @everything)
(part_directive (uri) @module @everything)
(part_of_directive (uri) @module @everything)
