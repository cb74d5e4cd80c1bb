((arguments (infix_expression left: (_) @key operator: (_) @_arrow right: (_) @value)) @map (#eq? @_arrow "->"))
