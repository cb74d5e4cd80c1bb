((array (concatenation . (word) . (_) @key) @value) @map (#match? @value "^\\[[^]]+\\]="))
