import pytest

from translator.text.casing import with_names


def test_capitals_titles_and_names(bundled):
    plain = bundled.translate("The dog is in the garden").text
    assert bundled.translate("THE DOG IS IN THE GARDEN").text == plain.upper()
    assert bundled.translate("The Dog Is in the Garden").text == plain
    assert [t.text for t in bundled.translate(["Price", "Red", "Amazon"])] == [
        "Prix",
        "Rouge",
        "Amazon",
    ]
    assert bundled.translate("Thank you").text.startswith("Merci")
    assert "New York" in bundled.translate("Welcome To New York").text
    assert "John Smith" in bundled.translate("I met John Smith.").text


@pytest.mark.parametrize(
    ("frame", "name"),
    [("Thanks, {}", "Will"), ("Hi {},", "Bill"), ("DEAR MRS. {},", "GREEN"), ("{}", "Wall Street")],
)
def test_a_name_that_is_a_common_word_stays(bundled, frame, name):
    assert name in bundled.translate(frame.format(name)).text


@pytest.mark.parametrize(
    ("text", "stressed"),
    [
        ("We will NEVER forget it.", "JAMAIS"),
        ("This is VERY IMPORTANT for {name}.", "TRÈS IMPORTANT pour {name}"),
        ("He joined the US ARMY today.", "US"),
        ("The US and the WHO are here.", "l'OMS sont"),
        ("Use GROUP BY to count the rows.", "GROUP BY"),
    ],
)
def test_stressed_words_are_translated_and_stay_stressed(bundled, text, stressed):
    assert stressed in bundled.translate(text).text


def test_names_typed_without_capitals(bundled):
    text = bundled.translate("we will be in paris on monday").text
    assert all(name in text for name in ("à Paris", "lundi"))


@pytest.mark.parametrize(
    "text", ["a slice of turkey", "the password is jordan", "set it to london=1"]
)
def test_other_words_get_no_capital(bundled, text):
    assert with_names(text, bundled.folder.tokenizer()) == text
