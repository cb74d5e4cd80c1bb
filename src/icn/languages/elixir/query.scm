((call target: (identifier) @_def (arguments . (alias) @name) (do_block) @body) @definition.class (#eq? @_def "defmodule"))
((call target: (identifier) @_def (arguments . (alias) @name) (do_block) @body) @definition.interface (#eq? @_def "defprotocol"))
((call target: (identifier) @_def (arguments . (alias) @name) (do_block) @body) @definition.class (#eq? @_def "defimpl"))
((call target: (identifier) @_def
  (arguments . [(identifier) @name (call target: (identifier) @name) (binary_operator left: [(identifier) @name (call target: (identifier) @name)] "when")])
  (do_block)? @body) @definition.function
  (#any-of? @_def "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate"))
((call target: (identifier) @_test (arguments . (string) @name) (do_block) @body) @definition.test (#any-of? @_test "test" "property"))
((unary_operator "@" operand: (call target: (identifier) @name)) @definition.constant
  (#not-match? @name "^((module|type|short)?doc|spec|typep?|opaque|(macro|optional_)?callbacks?|behaviour|impl|decorate|derive|deprecated|(module|describe)?tag|compile|dialyzer|enforce_keys|before_compile|after_compile|external_resource)$"))
((call target: (identifier) @_struct (arguments [
    (list (atom) @name @definition.field)
    (list (keywords (pair key: (_) @name) @definition.field))
    (keywords (pair key: (_) @name) @definition.field)]))
  (#any-of? @_struct "defstruct" "defexception"))

;;; graph

(source (call target: (identifier) @_def (arguments . (alias) @namespace) (#any-of? @_def "defmodule" "defprotocol")) @body)

(call target: (identifier) @call)
(call target: (dot left: (alias) right: (identifier)) @call)
(call target: (dot left: (identifier) right: (identifier)) @call (arguments))
(binary_operator "|>" right: (identifier) @call)
(unary_operator "&" operand: (binary_operator left: (identifier) @call "/" right: (integer)))

((call target: (identifier) @_use (arguments . (alias) @module)) (#any-of? @_use "alias" "require" "use"))
((call target: (identifier) @_import (arguments . (alias) @module @everything)) (#eq? @_import "import"))
