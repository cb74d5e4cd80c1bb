(literal_value (keyed_element key: (_) @key value: (_) @value)) @map
