; Keys and values take turns in `Map.of`, so a key is what stands after an even number of arguments.
((method_invocation object: (_) @_type name: (_) @_maker arguments: (argument_list (_) @key . "," . (_) @value) @map @alternating)
  (#match? @_type "Map$") (#eq? @_maker "of"))
((argument_list (method_invocation name: (_) @_maker arguments: (_ . (_) @key . (_) @value .))) @map (#eq? @_maker "entry"))
