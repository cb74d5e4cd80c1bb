(class_declaration "interface" (type_identifier) @name (class_body)? @body) @definition.interface
(class_declaration (type_identifier) @name (enum_class_body) @body) @definition.enum
(class_declaration (type_identifier) @name (primary_constructor)? @parameters (class_body)? @body) @definition.class
(object_declaration (type_identifier) @name (class_body)? @body) @definition.class
(type_alias (type_identifier) @name) @definition.type
(function_declaration
  receiver: (receiver_type [(user_type) @owner (nullable_type (user_type) @owner)])
  (simple_identifier) @name (function_value_parameters) @parameters (function_body)? @body) @definition.function
(function_declaration (simple_identifier) @name (function_value_parameters) @parameters (function_body)? @body) @definition.function
(secondary_constructor "constructor" @name (function_value_parameters ")" @body) @parameters) @definition.method
(source_file (property_declaration (binding_pattern_kind "val") (variable_declaration (simple_identifier) @name)) @definition.constant)
(source_file (property_declaration (variable_declaration (simple_identifier) @name)) @definition.variable)
(class_body (property_declaration (variable_declaration (simple_identifier) @name)) @definition.property)
(enum_class_body (property_declaration (variable_declaration (simple_identifier) @name)) @definition.property)
((call_expression . (simple_identifier) @_function
  (call_suffix (value_arguments . (value_argument (string_literal) @name) .) (annotated_lambda) @body)) @definition.test
  (#any-of? @_function "test" "it" "should"))

[(lambda_literal) (anonymous_function) (anonymous_initializer) (getter) (setter)] @scope
(object_literal (class_body) @scope.class @body)
(enum_entry (class_body) @scope.class @body)

(class_parameter (binding_pattern_kind) . (simple_identifier) @name) @definition.field
(enum_entry (simple_identifier) @name) @definition.field

;;; graph

[(control_structure_body) (for_statement) (catch_block) (when_expression) (try_expression)] @block

(package_header (identifier) @namespace)
((import_header (identifier) @module .) (#set! last "name"))
((import_header (identifier) @module (import_alias (type_identifier) @alias)) (#set! last "name"))
(import_header (identifier) @module (wildcard_import) @everything)

(class_declaration (delegation_specifier) @base)
(object_declaration (delegation_specifier) @base)
(object_literal (class_body) @base)
(type_alias (user_type) @base)
(type_parameter (type_identifier) @type_parameter (user_type)? @type)
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @returns)
(function_body "=") @return

(call_expression . (_) @call (call_suffix (value_arguments) @arguments (annotated_lambda)? @trailing))
(call_expression . (_) @call (call_suffix . (annotated_lambda) @trailing))
(call_expression . (_) @call (call_suffix (type_arguments) . (annotated_lambda) @trailing))
(delegation_specifier (constructor_invocation (user_type) @call (value_arguments) @arguments))
(constructor_delegation_call ["this" "super"] @call (value_arguments) @arguments)
(callable_reference) @call
(infix_expression) @invocation

(parameter (simple_identifier) @parameter (_) @type .)
(parameter_with_optional_type (simple_identifier) @parameter)
(class_parameter (simple_identifier) @field . (_) @type)
(enum_entry (simple_identifier) @field) @type
(variable_declaration (simple_identifier) @declare (_)? @type)
(property_declaration (variable_declaration (simple_identifier) @declare) "=" . (_) @value)
(property_declaration (variable_declaration (simple_identifier) @declare) (property_delegate) @value)
((call_expression (navigation_expression . (_) @value (navigation_suffix (_) @_method)) (call_suffix (annotated_lambda (lambda_literal (lambda_parameters . (variable_declaration (simple_identifier) @declare) .)))))
  (#any-of? @_method "let" "also" "use"))
((call_expression (navigation_expression . (_) @each (navigation_suffix (_) @_method)) (call_suffix (annotated_lambda (lambda_literal (lambda_parameters . (variable_declaration (simple_identifier) @declare) .)))))
  (#any-of? @_method "forEach" "map" "flatMap" "filter" "any" "all"))
((call_expression (navigation_expression . (_) @value (navigation_suffix (_) @_method)) (call_suffix (annotated_lambda (lambda_literal "{" @parameter))))
  (#any-of? @_method "apply" "run"))
((call_expression . (simple_identifier) @_function (call_suffix (value_arguments . (_) @value .) (annotated_lambda (lambda_literal "{" @parameter))))
  (#eq? @_function "with"))
(when_subject (variable_declaration (simple_identifier) @declare) . (_) @value)
(for_statement (variable_declaration (simple_identifier) @declare) . (_) @each)
(catch_block (simple_identifier) @declare . (user_type) @type)
