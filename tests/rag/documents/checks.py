"""Ways to look at a document in a test."""

from bisect import bisect


def assert_sound(document):
    position = 0
    ancestors = []
    for index, found in enumerate(document.sections):
        assert found.start == position
        assert found.start <= found.body_start <= found.end
        assert found.start < found.end
        while ancestors and ancestors[-1] != found.parent:
            ancestors.pop()
        assert found.parent is None or ancestors, "a section's children must follow it directly"
        ancestors.append(index)
        position = found.end
    assert position == len(document.text)
    assert document.page_starts == sorted(document.page_starts)
    assert "\x00" not in document.text + document.title
    document.text.encode()


def labels(document):
    return [found.label for found in document.sections if found.label]


def titles(document):
    return [found.title for found in document.sections if found.title]


def section(document, label):
    (found,) = (found for found in document.sections if found.label == label)
    return found


def index_of(document, label):
    return document.sections.index(section(document, label))


def body(document, label):
    found = section(document, label)
    return document.text[found.body_start : found.end].strip()


def parent_label(document, label):
    parent = section(document, label).parent
    return None if parent is None else document.sections[parent].label


def page_of(document, words):
    return bisect(document.page_starts, document.text.index(words))


def count_words(text):
    return len(text.split())
