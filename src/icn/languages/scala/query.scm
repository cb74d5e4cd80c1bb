(class_definition name: (_) @name body: (_)? @body) @definition.class
(object_definition name: (_) @name body: (_)? @body) @definition.class
(package_object name: (_) @name body: (_)? @body) @definition.class
(trait_definition name: (_) @name body: (_)? @body) @definition.trait
(enum_definition name: (_) @name body: (_)? @body) @definition.enum
(simple_enum_case name: (_) @name) @definition.field
(full_enum_case name: (_) @name) @definition.class
(type_definition name: (_) @name) @definition.type
(function_definition name: (_) @name . (type_parameters)? . (parameters) @parameters body: (_) @body) @definition.function
(function_definition name: (_) @name body: (_) @body) @definition.function
(function_declaration name: (_) @name) @definition.function
(given_definition name: (_) @name body: (template_body) @body) @definition.class
(given_definition name: (_) @name) @definition.constant
(class_parameter name: (_) @name) @definition.field
(template_body [
  (val_definition pattern: (identifier) @name) (var_definition pattern: (identifier) @name)
  (val_declaration name: (_) @name) (var_declaration name: (_) @name)] @definition.field)
(compilation_unit (val_definition pattern: (identifier) @name) @definition.constant)
((call_expression function: (call_expression function: (identifier) @_test arguments: (arguments . (string) @name)) arguments: (_) @body)
  @definition.test (#any-of? @_test "test" "it" "property" "scenario"))
((infix_expression left: [(string) @name (infix_expression right: (string) @name)] operator: (_) @_in right: (block) @body)
  @definition.test (#eq? @_in "in"))

(lambda_expression) @scope
(instance_expression (template_body) @scope.class @body)

;;; graph

[(block) (indented_block) (case_clause) (for_expression)] @block

(package_clause name: (_) @namespace body: (_)? @body)
((import_declaration (identifier) @module .) (#set! last "name"))
(import_declaration (identifier) @module . (namespace_wildcard) @everything)
(import_declaration (identifier) @module . (namespace_selectors (namespace_wildcard) @everything))
(import_declaration (identifier) @module . (namespace_selectors (identifier) @imported))
(import_declaration (identifier) @module . (namespace_selectors (_ name: (_) @imported alias: (identifier) @alias)))
(import_declaration (identifier) @module . (as_renamed_identifier name: (_) @imported alias: (identifier) @alias))

(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base)
(function_definition return_type: (_) @returns)
(function_declaration return_type: (_) @returns)
(function_definition !return_type body: [(call_expression) (instance_expression)] @return)

(call_expression function: [(identifier) (field_expression) (generic_function)] @call arguments: (arguments) @arguments)
(call_expression function: [(identifier) (field_expression) (generic_function)] @call arguments: [(block) (case_block) (colon_argument)])
(instance_expression . [(type_identifier) (stable_type_identifier) (generic_type)] @call)

(parameter name: (_) @parameter type: (_) @type)
(binding name: (_) @parameter type: (_)? @type)
(lambda_expression parameters: (identifier) @parameter)
(class_parameter name: (_) @field type: (_) @type)
(val_declaration name: (_) @field type: (_) @type)
(val_definition pattern: (identifier) @declare type: (_)? @type value: (_) @value)
(var_definition pattern: (identifier) @declare type: (_)? @type value: (_) @value)
(enumerator . (identifier) @declare . (_) @each)
(typed_pattern pattern: (identifier) @declare type: (_) @type)
(case_class_pattern pattern: (identifier) @declare)
(tuple_pattern (identifier) @declare)
