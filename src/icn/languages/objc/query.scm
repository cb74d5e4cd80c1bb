; What Objective-C adds to c/query.scm.

(class_implementation . (identifier) @name !category) @definition.class
(class_interface . (identifier) @name superclass: (_)) @definition.class
(class_implementation . (identifier) @owner category: (_)) @extension
(class_interface . (identifier) @owner !superclass) @extension
(protocol_declaration . (identifier) @name) @definition.interface
(method_definition (method_type) @returns . (identifier) @name (compound_statement) @body) @definition.method
(protocol_declaration (method_declaration (method_type) @returns . (identifier) @name) @definition.method)
(property_declaration (struct_declaration (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)])))
  @definition.field
(instance_variable (struct_declaration (struct_declarator [(identifier) @name (pointer_declarator declarator: (identifier) @name)])))
  @definition.field

(block_literal) @scope

;;; graph

(class_interface superclass: (_) @base)
(message_expression "[" @invocation) @arguments
(method_parameter (method_type) @type (identifier) @parameter)
(struct_declaration (type_identifier) @type (struct_declarator (pointer_declarator declarator: (identifier) @field)))
