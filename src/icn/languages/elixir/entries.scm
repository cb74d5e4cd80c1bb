(keywords (pair key: (_) @key value: (_) @value)) @map
(map_content (binary_operator left: (_) @key operator: "=>" right: (_) @value)) @map
