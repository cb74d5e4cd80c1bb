; What JavaScript spells differently from TypeScript. The rest is in ecmascript.scm.

(field_definition property: (_) @name value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.method

;;; graph

(class_heritage (_) @base)
(field_definition property: (_) @field value: (_) @value)
(formal_parameters (identifier) @parameter)
