; A function, procedure or trigger, as the mask leaves it.
((drop_view (object_reference schema: (_) @name name: (_) @body)) @definition.function (#match? @body "^\"\\s*\"$"))

(create_table (object_reference name: (_) @name) (column_definitions)? @body) @definition.struct
(create_table (column_definitions (column_definition name: (_) @name) @definition.field))
(create_view (object_reference name: (_) @name) (create_query) @body) @definition.struct
(create_materialized_view (object_reference name: (_) @name) (create_query) @body) @definition.struct
(create_type (object_reference name: (_) @name) (enum_elements) @body) @definition.enum
(enum_elements (literal) @name @definition.field)
(create_type (object_reference name: (_) @name)) @definition.type
(create_index column: (_) @name) @definition.constant
(create_sequence (keyword_sequence) . (object_reference name: (_) @name)) @definition.constant

;;; graph

(invocation (object_reference name: (_) @call))
((drop_view (object_reference name: (_) @text_calls)) (#match? @text_calls "^\"\\s*\"$"))
