import pytest

from support.cascade import Scene


@pytest.fixture
def scene(repo):
    return lambda before, **options: Scene(repo, before, **options)


@pytest.fixture
def check_cascade(scene):
    """Commit `before`, record a memory, write `after` without committing, and compare the verdict."""
    return lambda before, after, expect, **options: scene(before, **options).become(after).expect(expect)
