(function_declaration name: (_) @name result: (_)? @returns body: (_)? @body) @definition.function
(method_declaration receiver: (_ (parameter_declaration type: (_) @owner)) name: (_) @name parameters: (_) @parameters result: (_)? @returns body: (_)? @body) @definition.method
(type_spec type: (interface_type (method_elem name: (_) @name parameters: (_) @parameters result: (_)? @returns) @definition.method))
(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.struct
(type_spec name: (_) @name type: (interface_type "{" @body)) @definition.interface
(type_spec name: (_) @name) @definition.type
(type_alias name: (_) @name) @definition.type
((const_spec name: (identifier) @name) @definition.constant (#not-eq? @name "_"))
((var_spec name: (identifier) @name) @definition.variable (#not-eq? @name "_"))

[(func_literal) (function_type)] @scope

(type_spec type: (struct_type (_ (field_declaration name: (_) @name) @definition.field)))
(type_spec type: (struct_type (_ (field_declaration !name type: [(type_identifier) @name (qualified_type name: (_) @name)]) @definition.field)))

;;; graph

[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement) (expression_case) (type_case) (default_case) (communication_case)] @block

((import_spec !name path: (_) @module) (#set! last "module"))
(import_spec name: [(package_identifier) (blank_identifier)] @alias path: (_) @module)
(import_spec name: (dot) @everything path: (_) @module)

; What a type embeds is a base, and a field too.
(type_spec type: (struct_type (_ (field_declaration !name type: (_) @base))))
(type_spec type: (interface_type (type_elem . (_) @base .)))
(type_alias type: [(type_identifier) (qualified_type) (generic_type)] @base)
(type_spec type: (struct_type (_ (field_declaration name: (_) @field type: (_) @type))))
(type_spec type: (struct_type (_ (field_declaration !name type: [(type_identifier) @field (qualified_type name: (_) @field) (generic_type type: (type_identifier) @field)] @type))))
(type_parameter_declaration name: (_) @type_parameter type: (_) @type)

(call_expression function: (_) @call)
(type_conversion_expression type: (generic_type) @call)
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)] @call)

(parameter_declaration name: (identifier) @parameter type: (_) @type)
(variadic_parameter_declaration name: (_) @parameter) @type
(var_spec name: (identifier) @declare type: (_)? @type)
(var_spec . name: (identifier) @declare . value: (_ . (_) @value))
(const_spec name: (identifier) @declare type: (_)? @type)
(short_var_declaration left: (_ (identifier) @declare))
(short_var_declaration left: (_ . (identifier) @declare) right: (_ . (_) @value))
((short_var_declaration left: (_ . (identifier) @declare . (_)) right: (_ . (call_expression) @value .)) (#set! member "0"))
((short_var_declaration left: (_ . (_) . (identifier) @declare) right: (_ . (call_expression) @value .)) (#set! member "1"))
((short_var_declaration left: (_ . (_) . (_) . (identifier) @declare) right: (_ . (call_expression) @value .)) (#set! member "2"))
(short_var_declaration left: (_ . (_) . (identifier) @declare) right: (_ . (_) . (_) @value))
(range_clause left: (_ . (identifier) @declare))
(range_clause left: (_ (_) . (identifier) @declare)) @value
(receive_statement left: (_ . (identifier) @declare) right: (_) @value)
(type_switch_statement alias: (_ (identifier) @declare))
