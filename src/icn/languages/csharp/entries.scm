(initializer_expression (assignment_expression left: (_) @key right: (_) @value)) @map
(initializer_expression (initializer_expression . (_) @key . (_) @value .)) @map
(anonymous_object_creation_expression (identifier) @key . "=" . (_) @value) @map
