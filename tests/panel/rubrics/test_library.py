"""Finding rubrics by name and version."""

import pytest

from venire._panel.rubrics import Library
from venire._schema.api.rubric import RubricText
from venire._schema.errors import ConfigError, ProblemError

OWN = {"tone": RubricText(criteria="Kind."), "tone@10": RubricText(criteria="Kinder.")}


def test_every_built_in_rubric_describes_five_levels_and_a_pass():
    rubrics = Library({}).rubrics

    assert len(rubrics) == 12
    assert {(len(each.levels), bool(each.passes), each.built_in) for each in rubrics} == {
        (5, True, True)
    }


def test_a_bare_name_means_the_latest_version():
    library = Library(OWN | {"tone@9": RubricText(criteria="Gentle.")})
    assert [library.find(each).criteria for each in ("tone", "tone@1")] == ["Kinder.", "Kind."]


def test_an_operators_name_hides_the_built_in_one():
    assert Library({"safety": RubricText(criteria="Ours.")}).find("safety").criteria == "Ours."


@pytest.mark.parametrize(
    ("reference", "said"),
    [
        ("faithfullness", "`faithfulness`"),
        ("tone@2", "1, 10"),
        ("tone@", "1, 10"),
        ("Be", "criteria"),
    ],
)
def test_an_unknown_rubric_is_refused_with_what_there_is(reference, said):
    with pytest.raises(ProblemError, match=said):
        Library(OWN).find(reference)


@pytest.mark.parametrize(
    ("own", "key"),
    [
        ({"My Tone": RubricText(criteria="x")}, "rubrics.My Tone"),
        (OWN | {"tone@1": RubricText(criteria="x")}, "rubrics.tone@1"),
        ({"tone": RubricText(criteria="x", levels=["only"])}, "rubrics.tone.levels"),
    ],
)
def test_a_mistake_in_an_operators_rubric_is_placed(own, key):
    with pytest.raises(ConfigError) as raised:
        Library(own)
    assert raised.value.key == key
