(object (object_elem key: (_) @key val: (_) @value)) @map
