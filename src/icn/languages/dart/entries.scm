(set_or_map_literal (pair key: (_) @key value: (_) @value)) @map
