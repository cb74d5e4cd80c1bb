; What TypeScript adds to javascript/ecmascript.scm.

(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias_declaration name: (_) @name value: (_) @body) @definition.type
(internal_module name: (_) @name body: (_) @body) @definition.namespace
(ambient_declaration (function_signature name: (_) @name) @definition.function)
(abstract_method_signature name: (_) @name) @definition.method
(interface_body (method_signature name: (_) @name) @definition.method)
(type_alias_declaration value: (object_type (method_signature name: (_) @name) @definition.method))
(public_field_definition name: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method

[(function_type) (constructor_type) (function_signature) (method_signature) (call_signature)] @scope

(public_field_definition name: (_) @name) @definition.field
(interface_body (property_signature name: (_) @name) @definition.field)
(type_alias_declaration value: (object_type (property_signature name: (_) @name) @definition.field))
(enum_body name: (_) @name @definition.field)
(enum_assignment name: (_) @name) @definition.field
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @definition.field @constructed
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @name) @definition.field @constructed

;;; graph

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_alias_declaration value: [(type_identifier) (generic_type) (nested_type_identifier)] @base)
(type_alias_declaration value: (intersection_type [(type_identifier) (generic_type)] @base))
(type_parameter name: (_) @type_parameter constraint: (constraint (_) @type)?)

(function_declaration return_type: (_) @returns)
(function_expression return_type: (_) @returns)
(function_signature return_type: (_) @returns)
(arrow_function return_type: (_) @returns)
(method_definition return_type: (_) @returns)
(method_signature return_type: (_) @returns)
(abstract_method_signature return_type: (_) @returns)

(required_parameter pattern: (identifier) @parameter type: (_)? @type)
(optional_parameter pattern: (identifier) @parameter type: (_)? @type)
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @declare @member) type: (_) @type)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_)? @type value: (_)? @value)
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @field type: (_) @type)
(public_field_definition name: (_) @field type: (_)? @type value: (_)? @value)
(interface_body (property_signature name: (_) @field type: (_) @type))
(type_alias_declaration value: (object_type (property_signature name: (_) @field type: (_) @type)))
(lexical_declaration (variable_declarator name: (identifier) @declare type: (_) @type))
(variable_declaration (variable_declarator name: (identifier) @bind type: (_) @type))

(import_require_clause (identifier) @alias source: (_) @module)
((export_statement "=" (_) @value) @export (#set! name "="))
