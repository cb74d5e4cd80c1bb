(array_expression (tuple_expression . (_) @key . (_) @value .)) @map
(field_initializer_list (field_initializer field: (_) @key value: (_) @value)) @map
