(config_file (body ((block . (identifier) @_resource . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) . (block_start) @body)
  @definition.struct (#eq? @_resource "resource"))))
(config_file (body (block . (identifier) @owner . (string_lit (template_literal) @owner) . (string_lit (template_literal) @name) . (block_start) @body)
  @definition.struct))
(config_file (body (block . (identifier) @owner . (string_lit (template_literal) @name) . (block_start) @body) @definition.struct))
(config_file (body (block . (identifier) @owner . (block_start) (body (attribute . (identifier) @name) @definition.constant)))
  (#eq? @owner "locals"))
(config_file (body (block (string_lit) (body (attribute . (identifier) @name) @definition.field))))

;;; graph

((attribute . (identifier) @_source (expression (literal_value (string_lit) @module))) (#eq? @_source "source"))
