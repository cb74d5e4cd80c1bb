(initializer_list (initializer_list . [(qualified_identifier) (identifier) (number_literal)] @key . (_) @value .)) @map
