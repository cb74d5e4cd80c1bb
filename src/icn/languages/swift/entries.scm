(dictionary_literal key: (_) @key . ":" . value: (_) @value) @map
