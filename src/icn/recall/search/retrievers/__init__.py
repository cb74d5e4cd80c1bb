"""The ways to find candidates. Each module is one `Retriever`."""

from icn.recall.search.retrieval import Retriever
from icn.recall.search.retrievers import lexical, lifted, named

# `lexical` is last, since it scores common words only on the code that has been found.
RETRIEVERS: tuple[Retriever, ...] = (named, lifted, lexical)
