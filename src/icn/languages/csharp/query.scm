(class_declaration name: (_) @name (parameter_list)? @parameters body: (_)? @body) @definition.class
(record_declaration name: (_) @name (parameter_list)? @parameters body: (_)? @body) @definition.class
(struct_declaration name: (_) @name (parameter_list)? @parameters body: (_)? @body) @definition.struct
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
((method_declaration returns: (_) @returns name: (_) @name
  parameters: (_ . (parameter (modifier) @_this type: [(nullable_type type: (_) @extends) (identifier) @extends (generic_name) @extends (qualified_name) @extends (predefined_type) @extends (array_type) @extends])) @parameters
  body: (_)? @body) @definition.method (#eq? @_this "this"))
(method_declaration returns: (_) @returns name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.method
(constructor_declaration name: (_) @name parameters: (_ ")" @body) @parameters (constructor_initializer)) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.method
(destructor_declaration "~" @name body: (_)? @body) @definition.method
(operator_declaration "operator" @name parameters: (_) @parameters body: (_)? @body) @definition.method
(conversion_operator_declaration "operator" @name parameters: (_) @parameters body: (_)? @body) @definition.method
(indexer_declaration "this" @name parameters: (_) @parameters [(accessor_list) (arrow_expression_clause)] @body) @definition.method
(local_function_statement type: (_) @returns name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.function
(property_declaration name: (_) @name [(accessor_list) (arrow_expression_clause)] @body) @definition.property
(event_declaration name: (_) @name accessors: (_) @body) @definition.property
((field_declaration (modifier) @_const (variable_declaration (variable_declarator name: (_) @name))) @definition.constant (#eq? @_const "const"))
((field_declaration (modifier) @_static (modifier) @_readonly (variable_declaration (variable_declarator name: (_) @name))) @definition.constant
  (#eq? @_static "static") (#eq? @_readonly "readonly"))

[(lambda_expression) (anonymous_method_expression) (accessor_declaration)] @scope

(field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(event_field_declaration (variable_declaration (variable_declarator name: (_) @name))) @definition.field
(enum_member_declaration name: (_) @name) @definition.field
(record_declaration (parameter_list (parameter name: (_) @name) @definition.field))

;;; graph

[(block) (for_statement) (foreach_statement) (using_statement) (catch_clause) (switch_section) (switch_expression_arm)] @block

(namespace_declaration name: (_) @namespace body: (_) @body)
(file_scoped_namespace_declaration name: (_) @namespace)
(using_directive "global"? @shared !name [(identifier) (qualified_name) (alias_qualified_name)] @module) @everything
((using_directive name: (_) @alias (_) @module .) (#set! last "name"))

(base_list [(identifier) (generic_name) (qualified_name) (primary_constructor_base_type)] @base)
(type_parameter name: (_) @type_parameter)
(type_parameter_constraints_clause . (identifier) @type_parameter (type_parameter_constraint type: (_) @type))

(invocation_expression function: (_) @call arguments: (_) @arguments)
(object_creation_expression type: [(identifier) (generic_name) (qualified_name)] @call arguments: (_)? @arguments)
(implicit_object_creation_expression (argument_list) @arguments) @invocation
(constructor_initializer ["this" "base"] @call (argument_list) @arguments)
(primary_constructor_base_type type: (_) @call (argument_list) @arguments)

(parameter type: (_)? @type name: (_) @parameter)
(parameter_list type: (_) @type . name: (_) @parameter)
(implicit_parameter) @parameter
(property_declaration name: (_) @field) @type
(enum_member_declaration name: (_) @field) @value
((invocation_expression function: (member_access_expression expression: (_) @each name: (_) @_method) arguments: (_ . (argument (lambda_expression parameters: (implicit_parameter) @parameter))))
  (#any-of? @_method "ForEach" "Select" "SelectMany" "Where" "Any" "All" "Count" "First" "FirstOrDefault" "Single" "OrderBy" "Sum"))
(variable_declaration type: (_) @type (variable_declarator name: (_) @declare))
(variable_declarator name: (_) @declare "=" (_) @value)
(foreach_statement type: (_) @type left: (identifier) @declare right: (_) @each)
(catch_declaration type: (_) @type name: (_) @declare)
(declaration_expression type: (_) @type name: (_) @declare)
(declaration_pattern type: (_) @type name: (_) @declare)
(recursive_pattern type: (_)? @type name: (_) @declare)
(parenthesized_variable_designation name: (_) @declare)
(from_clause name: (_) @declare)
