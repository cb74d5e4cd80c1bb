(hash (pair key: (_) @key value: (_) @value)) @map
