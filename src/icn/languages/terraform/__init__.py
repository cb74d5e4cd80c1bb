"""Terraform. A block is named by its labels, after its keyword unless it is a resource: `aws_s3_bucket.logs`."""

from icn.languages.record import Language
from icn.languages.syntax import Syntax

LANGUAGE = Language(
    name="terraform",
    family="terraform",
    grammar="hcl",
    queries=("terraform/query.scm",),
    syntax=Syntax(
        noise="object>,",
        verbatim="string_lit quoted_template heredoc_template template_for template_if",
        variables="",
    ),
    line_comments=("#", "//", "/*", "* "),
)
