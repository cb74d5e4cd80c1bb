(class_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(method_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters body: (_)? @body) @definition.method
(constructor_declaration name: (_) @name parameters: (_) @parameters body: (_) @body) @definition.method
(compact_constructor_declaration name: (_) @name body: (_) @body) @definition.method
(annotation_type_element_declaration type: (_) @returns name: (_) @name) @definition.method
(field_declaration (modifiers "static" "final") declarator: (variable_declarator name: (_) @name)) @definition.constant
(field_declaration (modifiers "final" "static") declarator: (variable_declarator name: (_) @name)) @definition.constant
(constant_declaration declarator: (variable_declarator name: (_) @name)) @definition.constant

(lambda_expression) @scope
(object_creation_expression (class_body) @scope.class @body)
(enum_constant body: (_) @scope.class @body)

(field_declaration declarator: (variable_declarator name: (_) @name)) @definition.field
(enum_constant name: (_) @name) @definition.field
(record_declaration parameters: (_ (formal_parameter name: (_) @name) @definition.field))

;;; graph

[(block) (for_statement) (enhanced_for_statement) (catch_clause) (try_with_resources_statement) (switch_block) (switch_rule)] @block

(package_declaration [(identifier) (scoped_identifier)] @namespace)
((import_declaration [(identifier) (scoped_identifier)] @module . ";") (#set! last "name"))
(import_declaration [(identifier) (scoped_identifier)] @module (asterisk) @everything)

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(object_creation_expression (class_body) @base)
(enum_constant body: (_) @base)
(type_parameter (type_identifier) @type_parameter (type_bound . (_) @type)?)

(method_invocation arguments: (_) @arguments) @invocation
(object_creation_expression arguments: (_) @arguments) @invocation
(explicit_constructor_invocation constructor: (_) @call arguments: (_) @arguments)
(enum_constant arguments: (_) @arguments) @call
(method_reference) @call

(method_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @parameter)))
(constructor_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @parameter)))
(lambda_expression parameters: (_ (formal_parameter type: (_) @type name: (_) @parameter)))
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @field)))
(spread_parameter (variable_declarator name: (_) @parameter)) @type
(lambda_expression parameters: (identifier) @parameter)
((method_invocation object: (_) @each name: (_) @_method arguments: (_ . (lambda_expression parameters: (identifier) @parameter)))
  (#any-of? @_method "forEach" "map" "flatMap" "filter" "anyMatch" "allMatch" "noneMatch" "removeIf" "ifPresent"))
(inferred_parameters (identifier) @parameter)

(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))
(field_declaration (modifiers [(marker_annotation) (annotation)]) type: (_) @type declarator: (_ name: (_) @accessed))
((class_declaration (modifiers) @_lombok body: (_ (field_declaration type: (_) @type declarator: (_ name: (_) @accessed))))
  (#match? @_lombok "[@.](Data|Value|Getter|Setter)\\b"))
((enum_declaration (modifiers) @_lombok body: (_ (_ (field_declaration type: (_) @type declarator: (_ name: (_) @accessed)))))
  (#match? @_lombok "[@.]Getter\\b"))
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @field))
(enum_constant name: (_) @field) @type
((local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @declare)) (#not-eq? @type "var"))
((local_variable_declaration type: (_) @_type declarator: (variable_declarator name: (_) @declare value: (_) @value)) (#eq? @_type "var"))
((enhanced_for_statement type: (_) @type name: (_) @declare) (#not-eq? @type "var"))
((enhanced_for_statement type: (_) @_type name: (_) @declare value: (_) @each) (#eq? @_type "var"))
((resource type: (_) @type name: (_) @declare) (#not-eq? @type "var"))
((resource type: (_) @_type name: (_) @declare value: (_) @value) (#eq? @_type "var"))
(catch_formal_parameter (catch_type) @type name: (_) @declare)
(instanceof_expression right: (_) @type name: (_) @declare)
(type_pattern (_) @type . (identifier) @declare)
(record_pattern_component (_) @type . (identifier) @declare)
