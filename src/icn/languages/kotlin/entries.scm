((value_arguments (value_argument (infix_expression . (_) @key . (simple_identifier) @_to . (_) @value))) @map (#eq? @_to "to"))
