(array_creation_expression (array_element_initializer (_) @key . "=>" . (_) @value)) @map
