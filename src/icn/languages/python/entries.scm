(dictionary (pair key: (_) @key value: (_) @value)) @map
((call function: (_) @_maker arguments: (_ (keyword_argument name: (_) @key value: (_) @value)) @map) (#match? @_maker "[dD]ict$"))
; A variable in lower case is no symbol, so it counts as an entry of the file.
((module (assignment left: (identifier) @key right: (dictionary) @value)) @map (#match? @key "[a-z]"))
