"""The short forms that code has for words that a question spells out. No stemmer leads from one to the other."""

from __future__ import annotations

_PAIRS = """address:addr argument:arg array:arr attribute:attr authentication:auth average:avg boolean:bool buffer:buf
calculate:calc character:char column:col command:cmd configuration:config connection:conn context:ctx database:db
destination:dest dictionary:dict difference:diff directory:dir document:doc element:elem
environment:env error:err execute:exec expression:expr extension:ext function:func image:img index:idx
information:info initialize:init integer:int length:len library:lib maximum:max message:msg minimum:min number:num
object:obj package:pkg parameter:param position:pos previous:prev reference:ref repository:repo request:req
response:resp sequence:seq source:src string:str synchronize:sync temporary:temp variable:var"""
_WORDS = [pair.split(":") for pair in _PAIRS.split()]
_OTHER_FORM = {short: long for long, short in _WORDS} | dict(_WORDS)


def other_form(word: str) -> str:
    """Short for long, long for short, or else empty."""
    singular = f"{word[:-3]}y" if word.endswith("ies") else word.removesuffix("s")
    return _OTHER_FORM.get(word) or _OTHER_FORM.get(singular, "")
