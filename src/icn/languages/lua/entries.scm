(table_constructor (field name: (_) @key value: (_) @value)) @map
