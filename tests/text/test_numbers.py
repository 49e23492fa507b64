import pytest

from translator.text.codec import TextCodec
from translator.text.keeping.numbers import (
    correct_numbers,
    find_numbers,
    keep_currencies,
    keep_scales,
)


@pytest.mark.parametrize(
    ("source", "answer", "right", "lost"),
    [
        ("3,097 and 2.5", "3,097 et 2.5", "3\u00a0097 et 2,5", []),
        ("1,284,307 in 1994", "en 1994, 1 284 037", "en 1994, 1\u00a0284\u00a0307", []),
        ("room 90817", "salle 90 817", "salle 90817", []),
        ("12 people", "12 000 personnes", "12 personnes", []),
        ("version 3.11", "version 3,11", "version 3.11", []),
        ("at 5:30 p.m.", "à 17 h 30", "à 17 h 30", []),
        ("to -5 or 6", "à 5 ou -6", "à -5 ou 6", []),
        ("-5 and 3-4", "-5 et 3-4", "-5 et 3-4", []),
        ("at 10.30 am", "à 10,30", "à 10:30", []),
        ("2 cats and 5 dogs", "2,5 chiens", "2, 5 chiens", []),
        ("Versions 3.1 and 3.2", "Versions 3,1 et 3,2", "Versions 3.1 et 3.2", []),
        ("Python 3.11, 3.12 or 3.13", "3,11, 3,12 ou 3,13", "3.11, 3.12 ou 3.13", []),
        ("GPT-3.5 and Django 4.2", "GPT-3,5 et Django 4.2", "GPT-3.5 et Django 4.2", []),
        ("About 3.5 kg", "Environ 3,5 kg", "Environ 3,5 kg", []),
        ("About 3.5 kg", "Environ 35 kg", "Environ 3,5 kg", []),
        ("5 thousand or 2.5k", "5 000 ou 2500", "5 000 ou 2500", []),
        ("from 3 to 5 p.m.", "de 15 à 17 heures", "de 15 à 17 heures", []),
        ("the 19th century", "le XIXe siècle", "le XIXe siècle", []),
        ("releases 1,500 t", "rejette 1,500 t", "rejette 1\u00a0500 t", []),
        ("from 9 to 5 pm", "de 21 h à 17 h", "de 9 h à 17 h", []),
        ("Total: -$5.00", "Total: - 5,00 $", "Total: -5,00 $", []),
        ("a loss of -€5", "une perte de 5 €", "une perte de -5 €", []),
        ("$1,299.99 plus tax", "1 299,99 $ de plus.99.", "1\u00a0299,99 $ de plus.", []),
        ("7 of 7", "7 sur tous", "7 sur tous", ["7"]),
    ],
)
def test_numbers_keep_their_value(bundled, source, answer, right, lost):
    text, missing = correct_numbers(answer, find_numbers(source, bundled.folder.rules.separators))
    assert (text, [number.written for number in missing]) == (right, lost)


def test_each_of_two_sums_keeps_its_currency(bundled):
    source, rules = "$19.99 or $199", bundled.folder.rules
    numbers = find_numbers(source, rules.separators)
    found = keep_currencies(source, "19,99 ou 199 $", numbers, rules.currencies)
    assert found == "19,99\u00a0$ ou 199 $"


@pytest.mark.parametrize(
    ("source", "answer", "right"),
    [
        ("$21 trillion", "21 milliards de dollars", "21 billions de dollars"),
        ("21 trillion", "21 mille milliards", "21 mille milliards"),
        ("5bn or 15 million", "5 millions ou 15 milliards", "5 milliards ou 15 millions"),
        ("5 million or 5 billion", "5 millions ou 5 milliards", "5 millions ou 5 milliards"),
    ],
)
def test_a_number_keeps_its_scale(bundled, source, answer, right):
    rules = bundled.folder.rules
    numbers = find_numbers(source, rules.separators)
    assert keep_scales(source, answer, numbers, rules.scales) == right


def test_a_pair_with_no_rule_keeps_the_models_separators():
    numbers = find_numbers("3.5 kg for 1,200 or 7,000", {})
    assert correct_numbers("3,5 kg für 1.200 oder 7.100", numbers) == (
        "3,5 kg für 1.200 oder 7,000",
        [],
    )


@pytest.mark.parametrize(
    ("answer", "right"),
    [
        ("5 ou 15 millions", "5\u00a0$ ou 15 millions\u00a0€"),
        ("5 $ ou 15 millions €", "5 $ ou 15 millions €"),
        ("5 dollars ou 15 millions d'euros", "5 dollars ou 15 millions d'euros"),
    ],
)
def test_a_sum_keeps_its_currency(bundled, answer, right):
    source, rules = "$5 or €15 million", bundled.folder.rules
    numbers = find_numbers(source, rules.separators)
    assert keep_currencies(source, answer, numbers, rules.currencies) == right


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Add .5 grams of salt.", "0,5"),
        ("It fell to −5 degrees.", "-5"),
        ("I have ５ cats.", "5 chats"),
        ("About 1,500-2000 people came.", "1\u00a0500"),
        ("Use a 1920×1080 screen.", "1920×1080"),
    ],
)
def test_numbers_however_they_are_typed(bundled, text, expected):
    assert expected in bundled.translate(text).text


def test_a_lost_sum_comes_back_with_its_currency(bundled):
    codec = TextCodec(bundled.folder.tokenizer(), ("en", "fr"), bundled.folder.rules)
    source, answer = codec.read("Was $50 now $40", 1, whole=False), "50 $ maintenant"
    [written] = codec.write(
        [(source, [codec.tokenizer.encode(answer)])], bundled._aligner.strengths
    )
    assert "40\u00a0$" in written.passage.text
