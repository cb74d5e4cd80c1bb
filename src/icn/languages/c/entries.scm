(initializer_list (initializer_pair . designator: (_) @key . value: (_) @value)) @map
(initializer_list (initializer_list . [(string_literal) (char_literal)] @key . (_) @value .)) @map
