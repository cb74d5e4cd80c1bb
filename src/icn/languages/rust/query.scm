(function_item name: (_) @name return_type: (_)? @returns body: (_) @body) @definition.function
(function_signature_item name: (_) @name return_type: (_)? @returns) @definition.function
(macro_definition name: (_) @name . ["{" "(" "["] @body) @definition.function
(struct_item name: (_) @name body: (field_declaration_list)? @body) @definition.struct
(union_item name: (_) @name body: (_) @body) @definition.struct
(enum_item name: (_) @name body: (_) @body) @definition.enum
(trait_item name: (_) @name body: (_) @body) @definition.trait
(type_item name: (_) @name) @definition.type
(mod_item name: (_) @name body: (_) @body) @definition.namespace
((const_item name: (_) @name) @definition.constant (#not-eq? @name "_"))
(static_item name: (_) @name) @definition.constant

((impl_item type: (_) @owner) @extension (#not-match? @owner "^([&*]|dyn )"))
(impl_item type: [
  (reference_type type: (_) @owner)
  (pointer_type type: (_) @owner)
  (dynamic_type trait: (_) @owner)]) @extension

(closure_expression) @scope

(struct_item body: (_ (field_declaration name: (_) @name) @definition.field))
(union_item body: (_ (field_declaration name: (_) @name) @definition.field))
(enum_variant name: (_) @name) @definition.field

;;; graph

[(block) (if_expression) (while_expression) (for_expression) (match_arm)] @block

((use_declaration argument: [(identifier) (scoped_identifier)] @module) (#set! last "name"))
((use_list [(identifier) (scoped_identifier) (self)] @module) (#set! last "name"))
((use_as_clause path: (_) @module alias: (_) @alias) (#set! last "name"))
(use_wildcard) @module @everything
(extern_crate_declaration name: (_) @module @alias !alias)
(extern_crate_declaration name: (_) @module alias: (_) @alias)
; A function may share its module's name, and then the name means the function.
((mod_item name: (_) @module @alias !body) (#set! secondary "yes"))

(impl_item trait: (_) @base)
(trait_item bounds: (_ [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(type_item type: [(type_identifier) (scoped_type_identifier) (generic_type)] @base)
(type_parameter name: (_) @type_parameter bounds: (_)? @type)
(where_predicate left: (type_identifier) @type_parameter bounds: (_) @type)

(call_expression function: (_) @call)
(struct_expression name: (_) @call)
(token_tree (token_tree . "(") @call @arguments)
((macro_invocation macro: (_) @call)
  (#not-match? @call "^((debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format(_args)?|vec|panic|unreachable|unimplemented|todo|matches|concat|stringify|cfg|env|option_env|include(_str|_bytes)?|line|file|dbg|try)$"))

(field_declaration name: (_) @field type: (_) @type)
(enum_variant name: (_) @field) @value
((enum_variant name: (_) @prefix body: (ordered_field_declaration_list . type: (_) @field @type)) (#set! name ".0"))
((struct_item body: (ordered_field_declaration_list . (visibility_modifier)? . type: (_) @field @type)) (#set! name "0"))
(const_item name: (_) @declare type: (_) @type)
(static_item name: (_) @declare type: (_) @type)
(parameter pattern: (identifier) @parameter type: (_) @type)
(closure_parameters (identifier) @parameter)
(let_declaration pattern: (identifier) @declare type: (_)? @type value: (_)? @value)
(for_expression pattern: (identifier) @declare value: (_) @each)
((let_declaration pattern: (tuple_struct_pattern type: (_) @_variant . (identifier) @declare .) value: (_) @each) (#any-of? @_variant "Some" "Ok"))
((let_condition pattern: (tuple_struct_pattern type: (_) @_variant . [(identifier) @declare (ref_pattern (identifier) @declare)] .) value: (_) @each) (#any-of? @_variant "Some" "Ok"))
((match_expression value: (_) @each body: (_ (match_arm pattern: (_ (tuple_struct_pattern type: (_) @_variant . [(identifier) @declare (ref_pattern (identifier) @declare)] .))))) (#any-of? @_variant "Some" "Ok"))
((let_declaration pattern: (tuple_pattern "(" . (identifier) @declare) value: (_) @value) (#set! member "0"))
((let_declaration pattern: (tuple_pattern "(" . _ . "," . (identifier) @declare) value: (_) @value) (#set! member "1"))
(tuple_struct_pattern type: (scoped_identifier) . [(identifier) @declare (ref_pattern (identifier) @declare)] .) @value
((call_expression function: (field_expression value: (_) @each field: (_) @_method) arguments: (_ (closure_expression parameters: (_ . (identifier) @parameter .))))
  (#any-of? @_method "map" "map_or" "and_then" "is_some_and" "filter" "filter_map" "flat_map" "for_each" "any" "all" "find" "position" "retain"))
([(tuple_pattern (identifier) @declare) (tuple_struct_pattern (identifier) @declare) (slice_pattern (identifier) @declare)
  (ref_pattern (identifier) @declare) (mut_pattern (identifier) @declare) (reference_pattern (identifier) @declare)
  (captured_pattern . (identifier) @declare) (match_pattern . (identifier) @declare)
  (field_pattern name: (shorthand_field_identifier) @declare) (field_pattern pattern: (identifier) @declare)]
  (#match? @declare "^[a-z_]"))
