; A name of nothing but underscores is a masked `@test "title"`.
((function_definition name: (_) @name body: (_) @body) @definition.test (#match? @name "^_{7,}$"))
((function_definition name: (_) @name body: (compound_statement . (comment) @_note @test) @body) @definition.function
  (#match? @_note "^# *@test *$"))
(function_definition name: (_) @name body: (_) @body) @definition.function
((program (variable_assignment name: (variable_name) @name) @definition.constant) (#match? @name "^_*[A-Z][A-Z0-9_]*$"))
((program (declaration_command (variable_assignment name: (variable_name) @name)) @definition.constant)
  (#match? @name "^_*[A-Z][A-Z0-9_]*$"))

;;; graph

((command name: (command_name (word) @call)) (#not-match? @call "/"))
((command name: (command_name) @_runner . argument: (word) @call) (#match? @_runner "^(run|trap|time)$") (#match? @call "^\\w[\\w:.-]*$"))
((command name: (command_name) @_trap . argument: (string . (string_content) @call .)) (#eq? @_trap "trap") (#match? @call "^[\\w:.-]+$"))

((command name: (command_name) @_source . argument: (_) @module @everything) (#match? @_source "^(source|[.]|load)$"))
