(class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] body: (_)? @body) @definition.class
(module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)] body: (_)? @body) @definition.class
((assignment left: (constant) @name right: (call receiver: (constant) @_maker block: (_)? @body)) @definition.class
  (#match? @_maker "^(Class|Module|Struct|Data)$"))
(assignment left: (constant) @name) @definition.constant

(singleton_class body: (_ (method name: (_) @name body: (_)? @body) @definition.function @static))
(singleton_class body: (_ (call arguments: (_ (method name: (_) @name body: (_)? @body) @definition.function @static))))
(method name: (_) @name body: (_)? @body) @definition.function
(singleton_method name: (_) @name body: (_)? @body) @definition.function
((singleton_class body: (_ (call !receiver method: (_) @_attr arguments: (_ (simple_symbol) @name)) @definition.method @static))
  (#match? @_attr "^attr_(reader|accessor)$"))
((call !receiver method: (_) @_attr arguments: (_ (simple_symbol) @name)) @definition.method
  (#match? @_attr "^attr_(reader|accessor)$"))
((call !receiver method: (_) @_let arguments: (_ . (simple_symbol) @name) block: (_) @body) @definition.function
  (#match? @_let "^(let!?|subject|define_method)$"))

((call !receiver method: (_) @_it arguments: (_ . (string) @name) block: (_) @body) @definition.test
  (#match? @_it "^(it|specify|example|scenario|test|should)$"))
((call method: (_) @_group block: (_) @scope) (#match? @_group "^(describe|context|feature|shared_examples|shared_context)$"))

(assignment left: (class_variable) @name) @definition.field
(class body: (_ (assignment left: (instance_variable) @name) @definition.field))
((method name: (_) @_init body: (_ (assignment left: (instance_variable) @name) @definition.field @constructed)) (#eq? @_init "initialize"))

;;; graph

[(block) (do_block) (lambda) (then) (else) (when) (rescue) (while) (until) (if_modifier) (unless_modifier)] @block

(superclass [(constant) (scope_resolution)] @base)
((assignment left: (constant) right: (call receiver: (constant) @_class arguments: (_ . (_) @base))) (#eq? @_class "Class"))
((_ name: [(constant) (scope_resolution)]
  body: (_ (call !receiver method: (_) @_include arguments: (_ [(constant) (scope_resolution)] @base @mixin))))
  (#match? @_include "^(include|extend|prepend)$"))

(call method: (_) @arguments) @invocation ; for the line of the name
(_primary/identifier) @call @bare
(_primary/super) @call
(return (argument_list . (_) @return .))
(method body: (_) @return)
(singleton_method body: (_) @return)
((call !receiver method: (_) @_let block: (_ body: (_) @return)) (#match? @_let "^(let!?|subject)$"))

(method_parameters [(identifier) @parameter (_ name: (identifier) @parameter)])
(block_parameters [(identifier) @declare (_ name: (identifier) @declare)])
(lambda_parameters [(identifier) @declare (_ name: (identifier) @declare)])
(destructured_parameter (identifier) @declare)
(assignment left: [(identifier) (constant)] @bind right: (_) @value)
(operator_assignment left: (identifier) @bind)
(assignment left: (instance_variable) @field right: (_) @value)
(operator_assignment left: (instance_variable) @field "||=" right: (_) @value)
(left_assignment_list (identifier) @bind)
(rest_assignment (identifier) @bind)
(for pattern: (identifier) @bind)
(rescue exceptions: (exceptions . (_) @type .) variable: (_ (identifier) @bind))
(exception_variable (identifier) @bind)

((call !receiver method: (_) @_require arguments: (_ (string))) @module (#match? @_require "^(require|require_relative|load|autoload)$"))
