import pytest

from secateur import CARTClassifier, load_example


@pytest.fixture(scope="session")
def penguins():
    table = load_example("penguins")
    X, y = table.drop("species"), table["species"]
    return CARTClassifier().fit(X, y), X, y


@pytest.fixture(scope="session")
def watermelon():
    table = load_example("watermelon")
    return table[:, :6], table[:, -1]


@pytest.fixture(scope="session")
def awkward():
    """Texts that some language would take for code."""
    return [
        "O'Brien",
        "</script>",
        'a"b',
        "C:\\New\\G",
        "=SUM(A1)",
        "&amp; <b>",
        "{{ x }}]]>",
        "$a_$",
        "_end\\",
        "<!--",
    ]
