(object (pair key: (_) @key value: (_) @value)) @map
(object (shorthand_property_identifier) @key @value) @map
((new_expression constructor: (_) @_maker arguments: (_ (array (array . (_) @key . (_) @value .)) @map)) (#eq? @_maker "Map"))
