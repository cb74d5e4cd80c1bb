;;; graph

; An element in lower case is HTML, not a component.
((jsx_opening_element name: (_) @call) (#match? @call "^[A-Z]|[.]"))
((jsx_self_closing_element name: (_) @call) (#match? @call "^[A-Z]|[.]"))
