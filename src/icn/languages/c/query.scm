; What C and C++ share. A capture of a whole declarator is narrowed to its name by c_declarators.py.
; A prototype is no symbol: a name then means the one place that has its code.

(function_definition type: (_)? @returns declarator: (_) @name body: (_) @body) @definition.function
(preproc_function_def name: (_) @name parameters: (_) @parameters value: (_)? @body) @definition.function
(preproc_def name: (_) @name value: (_)) @definition.constant
((declaration (type_qualifier) @_const declarator: (init_declarator declarator: (_) @name)) @definition.constant
  (#match? @_const "^const"))

; `typedef struct tag {…} name;` is one symbol, under the name that code uses.
(type_definition type: (_ name: (_) @name body: (_)) @definition.none)
(type_definition type: (enum_specifier body: (_) @body) . declarator: (_) @name) @definition.enum
(type_definition type: (_ body: (field_declaration_list) @body) . declarator: (_) @name) @definition.struct
((type_definition type: (_ name: (_) @_tag !body) declarator: (_) @name) @definition.none (#eq? @name @_tag))
(type_definition declarator: (_) @name) @definition.type
(struct_specifier name: (_) @name body: (_) @body) @definition.struct
(union_specifier name: (_) @name body: (_) @body) @definition.struct
(enum_specifier name: (_) @name body: (_) @body) @definition.enum

(field_declaration declarator: (_) @name) @definition.field
(enumerator name: (_) @name) @definition.field @unscoped

;;; graph

[(compound_statement) (for_statement)] @block

((call_expression function: (_) @call arguments: (_) @arguments) (#not-match? @call "^[a-z_:]+_cast<[^(]*$"))
(preproc_function_def value: (_) @text_calls)
(preproc_def value: (_) @text_calls)

(preproc_params (identifier) @parameter)
(function_definition
  declarator: [
    (function_declarator parameters: (_ (_ type: (_) @type declarator: (_) @parameter)))
    (_ (function_declarator parameters: (_ (_ type: (_) @type declarator: (_) @parameter))))
    (_ (_ (function_declarator parameters: (_ (_ type: (_) @type declarator: (_) @parameter)))))])
(declaration type: (_) @type declarator: (_) @declare)
(declaration declarator: (init_declarator declarator: (_) @declare value: (_) @value))
(field_declaration type: (_) @type declarator: (_) @field)

(preproc_include path: (_) @module @everything)
