(class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(trait_declaration name: (_) @name body: (_) @body) @definition.trait
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(function_definition name: (_) @name return_type: (_)? @returns body: (_) @body) @definition.function
((declaration_list (comment) @_note . (method_declaration name: (_) @name body: (_) @body) @definition.method @test)
  (#match? @_note "@test\\b"))
(method_declaration name: (_) @name return_type: (_)? @returns body: (_)? @body) @definition.method
(const_declaration (const_element . (name) @name) @definition.constant)
((function_call_expression function: (name) @_define arguments: (arguments . (argument [(string) (encapsed_string)] @name)))
  @definition.constant (#eq? @_define "define"))
((function_call_expression
  function: (name) @_it
  arguments: (arguments . (argument [(string) (encapsed_string)] @name) (argument (anonymous_function body: (_) @body))))
  @definition.test (#match? @_it "^(it|test)$"))

[(anonymous_function) (arrow_function)] @scope
(anonymous_class body: (_) @scope.this)

(property_declaration (property_element name: (variable_name (name) @name))) @definition.field
(property_promotion_parameter name: (variable_name (name) @name)) @definition.field @constructed
(enum_case name: (_) @name) @definition.field

;;; graph

[(compound_statement) (colon_block) (case_statement) (default_statement)] @block
(namespace_definition name: (_) @namespace body: (_)? @body)

(class_declaration [(base_clause (_) @base) (class_interface_clause (_) @base)])
(interface_declaration (base_clause (_) @base))
(enum_declaration (class_interface_clause (_) @base))
(use_declaration [(name) (qualified_name)] @base @mixin)

(function_call_expression function: (_) @call)
(object_creation_expression . [(name) (qualified_name)] @call)
(member_call_expression name: (name) arguments: (_) @arguments) @invocation
(nullsafe_member_call_expression name: (name) arguments: (_) @arguments) @invocation
(scoped_call_expression name: (name) arguments: (_) @arguments) @invocation
(return_statement (_) @return)

(simple_parameter type: (_)? @type name: (_) @parameter)
(variadic_parameter name: (_) @parameter)
(property_promotion_parameter type: (_)? @type name: (_) @parameter)
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @field))
(property_declaration type: (_) @type (property_element name: (variable_name (name) @field)))
((comment) @type . (property_declaration !type (property_element name: (variable_name (name) @field))))
(assignment_expression left: (variable_name) @bind right: (_) @value)
(assignment_expression left: (member_access_expression object: (variable_name) @object name: (name) @field) right: (_) @value)
(list_literal (variable_name) @bind)
(foreach_statement "as" . [(variable_name) @bind (pair (variable_name) @bind)])
(catch_clause type: (_) @type name: (_) @declare)

((namespace_use_declaration (namespace_use_clause . (qualified_name) @module alias: (_)? @alias)) (#set! last "name"))
(namespace_use_declaration "use" @module (namespace_use_clause . (name) @imported alias: (_)? @alias))
(namespace_use_declaration (namespace_name) @module body: (_ (namespace_use_clause . (name) @imported alias: (_)? @alias)))
[(require_expression (_) @module) (require_once_expression (_) @module) (include_expression (_) @module) (include_once_expression (_) @module)]
