import pytest


def test_an_escaped_ampersand_is_read_as_one_and_written_escaped(bundled):
    texts = ["Health &amp; Beauty", "AT&amp;T is big."]
    plain = bundled.translate([text.replace("&amp;", "&") for text in texts])
    assert [t.text for t in bundled.translate(texts)] == [
        t.text.replace("&", "&amp;") for t in plain
    ]


def test_an_escaped_space_is_one(bundled):
    expected = bundled.translate("Mr Smith is here.").text.replace(" ", "&nbsp;", 1)
    assert bundled.translate("Mr&nbsp;Smith is here.").text == expected


@pytest.mark.parametrize("apostrophe", ["&#x27;", "&apos;", "&rsquo;", "\\'"])
def test_an_escaped_apostrophe_is_one(bundled, apostrophe):
    expected = bundled.translate("It isn't here.").text.replace("'", apostrophe)
    assert apostrophe in expected == bundled.translate(f"It isn{apostrophe}t here.").text


@pytest.mark.parametrize(
    ("escaped", "plain"),
    [
        ("Send your r&eacute;sum&#xE9; to Mr M&uuml;ller.", "Send your résumé to Mr Müller."),
        ("He said &#8220;hello&#8221; to me&hellip;", "He said “hello” to me…"),
        ("The inter&shy;national law is good.", "The international law is good."),
        ("We saw Wa&#322;&#281;sa.", "We saw Wałęsa."),
    ],
)
def test_an_entity_is_read_as_its_character(bundled, escaped, plain):
    assert bundled.translate(escaped).text == bundled.translate(plain).text


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("&mdash;", "&mdash;"),
        ("Use the &lt;table&gt; element.", " &lt;table&gt;"),
        ("Give &lt;your name&gt; here.", "&lt;votre nom&gt;"),
        ("It is good if 3 &#60; 5.", "&#60;"),
        ("He said &#34;no&#34; to me.", "&#34;non&#34;"),
        ("Write &amp;lt; for it.", "&amp;lt;"),
        (
            "Write to &#106;&#111;&#64;&#97;&#46;&#102;&#114; now.",
            "&#106;&#111;&#64;&#97;&#46;&#102;&#114;",
        ),
        ("Acme&reg; is good.", "Acme&reg; "),
        ("Read more &raquo;", " &raquo;"),
        ("Read more »", " »"),
    ],
)
def test_what_stays_escaped(bundled, text, kept):
    assert kept in bundled.translate(text).text
