; What JavaScript spells differently from TypeScript. The rest is in ecmascript.scm.

(field_definition property: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method

(field_definition property: (_) @name) @definition.field
((method_definition name: (_) @_init body: (_ (expression_statement (assignment_expression left: (member_expression object: (this) property: (_) @name)) @definition.field @constructed)))
  (#eq? @_init "constructor"))

;;; graph

(class_heritage (_) @base)
(field_definition property: (_) @field value: (_) @value)
(formal_parameters (identifier) @parameter)
