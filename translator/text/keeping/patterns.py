"""What kept spans look like, by their role, in the syntax of the `regex` module.

Repeats are bounded or possessive, so that a search takes linear time.
"""

# An address may hold punctuation and pairs of brackets, but does not end in the sentence's own.
_ADDRESS = r"""(?:[^\s<>"“”`()\[\]]|\([^\s()]{0,200}\)|\[[^\s\[\]]{0,200}\])+(?<![.,;:!?'’*…])"""
_ENDINGS = (
    "com|org|net|edu|gov|io|info|fr|uk|ca|de|eu|ch|dev|app|ai|"
    "txt|md|pdf|csv|tsv|json|ya?ml|toml|xml|html?|css|[jt]sx?|py|rs|java|cpp|sh|exe|zip|gz|log|"
    "ini|cfg|conf|docx?|xlsx?|pptx?|png|jpe?g|gif|svg|mp[34]"
)
_FOLDERS = "src|lib|bin|usr|var|tmp|docs|dist|api|venv|refs|(?:origin|upstream)(?=/ma(?:in|ster))"
_RELATIVE = r"[\w./-]{0,200}[\w/]"
_MEDIA = (
    r"(?:text|application|image|audio|video|multipart)/(?:plain|html|css|csv|javascript|json|xml"
    r"|pdf|zip|png|jpeg|gif|webp|mpeg|mixed|form-data|octet-stream|(?:x-|vnd\.)[\w.+-]{0,100}\w)"
)
ESCAPES = [r"&(?:\L<entities>|#\d{1,7}|#[xX][\da-fA-F]{1,6});", r"(?<=\w)\\'(?=\w)"]
NOT_TO_TRANSLATE = r"""(?:\stranslate=["']?no|["'= ]notranslate)\b"""  # in a tag
_DATA = r"data:[\w/+.-]{1,100}(?:;[\w=-]{1,50})*,[\w/+=%-]++"  # an embedded file, of any length
_ESCAPED = r"\\[*_#`|<>~\[\]]"
_CITATION = r"(?:\[\d{1,3}(?:[,–-] ?\d{1,3}){0,20}\](?!\())"
_EDITORS = r"\[(?:s|i?es|sic)\]"
# Brackets around words, which are translated. Models lose these, though not round ones.
_BRACKETED = [
    (left, rf"\p{{L}}[^{left}{right}\n]{{0,300}}(?<![\s=-])", right)
    for left, right in [("<", ">"), (r"\[", r"\]"), (r"\{", r"\}")]
] + [("&lt;", r"\p{L}[^&\n]{0,300}(?<![\s=-])", "&gt;")]
_CLOCK = r"\d{1,3}:\d\d(?::\d\d(?:[.,]\d{1,9})?|[.,]\d{3})"  # to the second, as a program writes it
CUE_TIMES = rf"{_CLOCK}[ \t]+-->[ \t]+{_CLOCK}"  # of a subtitle
SECTION_NUMBER = r"\d{1,3}(?:\.\d{1,3})+\.?(?= +(?![MB]illion|Percent)(?:[A-Z][a-z]|[AI] ))"
NOUNS = [
    r"(?<![\w`])(?P<ticks>`{1,3}+)(?:(?!'')[^\n]){1,2000}?(?<!`)(?P=ticks)(?!`)",
    r"\$\$[^$\n]{1,500}\$\$|\$(?=[^$\n]{0,200}[\\^_=]|[A-Za-z]\$)(?!\s)[^$\n]{1,200}(?<!\s)\$(?![\w{(])",
    rf"(?<!\w){_DATA}|<(?:[a-z]{{2,20}}:[^\s<>]{{0,2000}}/|[\w.+-]{{1,64}}@)[^\s<>]{{1,2000}}>",
    rf"<(?P<verbatim>code|kbd|samp|var|tt|\w++(?=[^<>\n]{{0,200}}{NOT_TO_TRANSLATE}))\b"
    r"[^<>\n]{0,200}>.{0,2000}?</(?P=verbatim)>",
    r"&lt;/?\w[^\s&]{0,100}+(?: [\w-]+=(?:[^&\n]|&quot;){0,200})?&gt;|&amp;#?\w+;",  # quoted markup
    r"!?\[\[[^\[\]\n]{1,200}\]\](?!\()",  # a wiki's link, whose words name a page
    rf"(?<![\w+.-])(?:[A-Za-z][\w+.-]{{0,20}}://|www\.|mailto:|doi:){_ADDRESS}",
    r"(?<![\w.%+'-])\w[\w.%+'-]{0,63}@[\w-]+(?:\.[\w-]+)*",
    # Paths, file names and bare domains.
    r"(?<!\w)(?:[A-Za-z]:|%\w+%|\\\\[\w.-]+)(?:\\(?:[\w.()-]+ ){0,3}[\w.$()-]+(?=\\))*"
    rf"\\(?:{_ADDRESS})?",
    rf"(?<![^\s(\"“'‘=])(?:~|\.\.?|\$[A-Za-z_]\w*)?/[\w.]{_ADDRESS}",
    rf"(?<![\w.:/\\-])[\w.-]+(?:[/\\][\w.-]+)*\.(?:{_ENDINGS})\b(?:[/:?]{_ADDRESS})?",
    r"(?<![^\s(\"])\.[a-z]{2,}[\w.-]*\b",
    # What only looks like a choice of words: relative paths, branches and media types.
    rf"(?<![\w/.-])(?:(?:{_FOLDERS})/{_RELATIVE}|(?:{_MEDIA})(?![\w/])"
    rf"|(?<=\b(?:cd|[Cc]lone|checkout|repo|repository) )[\w.-]++/{_RELATIVE}"
    rf"|[a-z][\w.-]*+/{_RELATIVE}(?= (?:repo|repository|branch)\b))",
    # Placeholders.
    r"\{\w+, ?(?:plural|select|selectordinal|number|date|time)\b"
    r"(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})*+\}",
    r"[$#%]?\{\{[^{}\n]{0,200}\}\}\}?|\{%[^\n]{0,200}?%\}|[$#%]?\{[^\s{}]{0,200}\}",
    r"[$#]\{[^{}\n]{0,200}\}|\{ [$-]?[\w.-]{1,100} \}",
    r"%\w+%|(?<!\d|\d\s(?=%[a-z]{2}))%(?:\d+\$|\(\w+\))?[-+#0]?\d*(?:\.\d+)?l{0,2}[sdifgexXurc@]|(?<!\w)%\d+",
    r"\$[A-Za-z_]\w*",
    # Handles, hashtags, options, identifiers and calls.
    r"(?<![\w&])(?:@\w*[^\W\d]\w*|#\w++(?![.,]\d|\uFE0F|\u20E3))",
    r"(?<![^\s(\[])--(?![^\n]{0,200}?\w--(?:\s|$))[a-z][\w-]*(?:=\S*\w)?",
    r"(?<![\w.])(?:[\w.]*[^\W_]_+[^\W_][\w.]*\b(?:\(\))?|[A-Za-z_][\w.]*\(\)|__\w+__)",
    rf"(?<!\w)[^\W_]++(?:\\_[^\W_]++)+|(?<!\S)(?:{_ESCAPED})++(?!\w)",
    # Subscripts, and a citation that is a part of the sentence.
    rf"(?<![\w.])[A-Za-z_]\w*+(?:\.\w+)*+(?!(?<=\w\w)(?:{_EDITORS}|(?!\[0){_CITATION}))"
    r"(?:\[[\w'\":,+-]{0,60}\](?!\())++",
    rf"(?<=\w ){_CITATION}++(?![(\[:])",
    # Stars with no partner, as in 2**3 and **kwargs, are not bold.
    r"(?<![\w*])(?=\w*+\*\*)(?<!\*\*[^\n]{1,500})\w*\*\*\w++(?![^\n]{0,500}\*\*)",
    # Fractions, and digits that a symbol or a tag joins.
    r"\d*[¼-¾⅐-⅞]|(?<!\d|\d[.,])\d+(?:(?:×|</?\w+>)\d+)+(?:</\w+>)?",
    r"(?<!\w)\w{1,20}(?:[₀-₉]+\w{0,20})+",  # formulas
    r"(?<!\w)(?:[A-G]#|C\+\+)(?![\w#+])",
    # Timestamps, versions, phone numbers, and codes that mix letters and digits.
    rf"(?<![\w:.])(?:\d{{4}}-\d\d-\d\d[T ])?{_CLOCK}(?:Z|[+-]\d\d:?\d\d(?!:))?(?![\w:])",
    r"(?<![\w\p{Sc}]|\d[.,])\d+[A-JLN-Z]\b(?!\.[A-Z]\.)",  # 221B; 5K and 5M are quantities
    r"(?<![\w.])(?:v\d+(?:\.\d+)+|\d+(?:\.\d+){2,})(?:[-+]?[a-z]+[\d.]*\d|\b)",
    r"(?<![\w+]|\d[.,])(?:\+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,6}(?<=\d)"
    r"|\(\d{2,4}\) ?\d{3,4}[ -]\d{4}"
    r"|\d+(?:-\d+){2,}|\d{3}-\d{4}|0\d{1,4}(?: \d{2,6}){2,4})(?!\d)",
    r"(?<![\w-])(?:[A-Z]{1,6}-)?(?:[A-Z]+-?\d{3}|[A-Za-z]+\d+[A-Za-z]+\d|\d+[A-Za-z]+\d+[A-Za-z]"
    r"|0x[\da-fA-F]{2})\w*(?:-[A-Z\d]+\b)*",
    r"(?<=[\w,] )[`\\^{}](?=[.,;:!?]?(?!\S))",  # symbols that prose seldom has, as words
]
# Words in angle brackets are a tag only if what follows its name looks like attributes.
_ATTRIBUTES = r"\s(?=[^<>\n]{0,2000}=|/?>|checked|controls|disabled|hidden|open|required|selected)"
_SPEAKER = r"v(?:\.[\w.]+)? [^<>\n]{1,100}"  # WebVTT's
_TAG = rf"{_SPEAKER}|[A-Za-z][\w:.-]*(?:{_ATTRIBUTES}(?>{_DATA}|[^<>\n]){{0,2000}})?|\d[\d:.]*"
# How a Markdown link ends: in its address, or after words in a label, unlike a[i][j] and [1][2].
_LINK = (
    rf"(?:\]\( ?(?>{_DATA}|<[^<>\n]{{1,500}}>|[^\s()]|\([^\s()]{{0,200}}\)){{1,2000}}"
    r"""(?: +(?:"[^"\n]{0,500}"|'[^'\n]{0,500}'|\([^()\n]{0,500}\)))? ?\)(?:\{[^{}\n]{1,200}\})?"""
    r"|(?=\]\[)(?<=[\])]|(?<![\w\]])\[(?=[^\[\]\n]{0,500}?\p{L}{2})[^\[\]\n]{2,500}|(?m:^)[^\[\n]{0,500})"
    r"\]\[[^\[\]\n]{1,100}\])"
)
_QUOTE = r'\\"|&quot;'
TRAILING = [
    rf"</(?:{_TAG})>|<(?:{_TAG})/>|<br>|<!--.{{0,2000}}?-->|\[/[a-z]+\]",
    rf"{_LINK}|\[\^[\w-]+\]|(?<=[^\s*\[(])\*\*\*?+(?!\w)",
    r"(?<=\w)\*\*(?!(?<!\*\w{1,40}\*\*)\w{1,40}\*\*)\*?",  # but the first in un**believ**able opens
    r"\*\*(?<=(?<!\S)\*\*\w[^*\n]{0,500}[.:!?]\*\*)",  # as in **Tip:**use
    rf"(?<=\S)(?:~~|{_QUOTE})(?!\w)",
    rf"(?<=\S)(?:{_CITATION}+|{_EDITORS}(?![(\[])|{_ESCAPED}(?!\w))",
    r"(?=\*)(?<=(?<![\w*])\*[\w(\[\"`][^*\n]{0,1000}(?<! ))\*(?![\w*])",
    r"(?=_)(?<=(?<!\w)_[^\s_][^_\n]{0,1000})_(?!\w)",
    r"(?=__)(?<=(?<!\w)__[^\n]{1,500}(?<![\s_]))___?(?!\w)",
    r"(?:[\d#*]\uFE0F?\u20E3|[[\p{So}\p{Co}\p{Cn}\p{Extended_Pictographic}\p{Emoji_Modifier}]--[°]]"
    r"[\u200D\uFE0E\uFE0F\U000E0020-\U000E007F]*)+|(?<!\S)[:;]-?[()DP](?!\S)",
    r"(?<![\w:]):(?:[a-z][a-z\d_-]{1,40}|[+-]1):(?![\w:`])",  # an emoji's name
    r"\{[: ]{0,2}[.#][A-Za-z][^{}\n]{0,200}\}",  # Markdown's attributes
    r"`(?<=[\w.!?]`)(?![\w`])",  # a backtick with no partner
    r"»(?<= »)(?<!«[^\n]{0,500})",  # an arrow, not a quote
    r"\x1b\[(?:0*|2\d|[34]9)[mK]",  # a terminal's colour ends
    *(rf"(?={right})(?<=(?<!\w){left}{words}){right}" for left, words, right in _BRACKETED),
]
OPENING = [
    rf"<(?:{_TAG})>|\*\*\*?(?=[^\s*])|~~(?=\S)|{_QUOTE}|{_ESCAPED}",
    rf"!?\[(?=(?:[^\[\]\n]|\[[^\[\]\n]{{0,200}}\]){{0,500}}+{_LINK})",  # it may hold an image
    r"!?\[(?![^\n]{0,500}\])",  # or go on in the next line
    r"`(?<!\S`)(?=\w)(?![^\n]{0,500}\S'(?!\w))",  # with no partner, unlike `this'
    r"(?<![\w*])\*(?=[\w(\[\"`][^*\n]{0,1000}(?<! )\*(?![\w*]))",
    r"(?<!\w)(?:_(?=[^\s_][^_\n]{0,1000}_(?!\w))|___?(?=[^\s_][^\n]{0,500}__(?!\w)))",
    r"«(?= )(?![^\n]{0,500}»)|\x1b\[[\d;]{1,40}m",
    *(rf"(?<!\w){left}(?={words}{right})" for left, words, right in _BRACKETED),
]
_BLOCK_TAGS = (
    "p|div|h[1-6]|ul|ol|li|d[ltd]|table|thead|tbody|tr|t[dh]|caption|figcaption|blockquote|hr|"
    "section|article|header|footer|nav|head|body|title|option|string|item|main|aside|"
    "form|button|label|legend|select|textarea|summary|details|address|figure|fieldset"
)
_NO_MENTION = r"(?=<)(?!(?<=\w )</?\w+>(?: [a-z]|[.,]))"  # as in "the <title> tag"
BREAKS = [
    rf"{_NO_MENTION}<(?P<code>script|style|pre)\b[^<>]{{0,500}}>(?s:.{{0,20000}}?)</(?P=code)>",
    rf"{_NO_MENTION}</?(?i:{_BLOCK_TAGS})(?:{_ATTRIBUTES}[^<>\n]{{0,2000}})?/?>",
    r"(?i:<br ?/?>)(?!\s*\p{Ll})",
    # Items side by side, as in a menu.
    r"</(?P<twin>a|b|i|em|strong|span)>(?<=>\p{Lu}[^<>\n]{0,100}(?<! )</\w+>) *"
    r"<(?P=twin)\b[^<>\n]{0,2000}>(?=\p{Lu})",
    rf"{_LINK}(?= \[\p{{Lu}})|[·•](?<= .)(?= )",
    rf"(?m:(?=\d)(?<=^[ \t>#*]{{0,20}}){SECTION_NUMBER})",
    r"\[(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|CRITICAL|FATAL)\](?= )",  # a log's level
    # Markdown: a ticked box, and the end of a heading.
    r"(?m:\[(?<=^[ \t>]{0,20}(?:(?:[-*+]|\d{1,3}[.)]) {1,4})?\[)[xX]\](?= ))",
    r"(?m:(?=#{1,6} *\r?$)(?<=^ {0,3}#{1,6} [^\n]{0,500} )#+)",
    # Markdown: fenced code, a fence alone, a link's definition, an alert and a table's cell.
    r"(?m:^ {0,3}(?P<fence>`{3,}+|~{3,}+)[^`~\n]{0,200}$(?s:.{0,20000}?^ {0,3}(?P=fence)\r?$)?)",
    r"(?m:^\[[^\[\]\n^]{1,100}\]: +\S*[/#]\S*(?: \"[^\n]*\")?$)|\[![A-Z]+\]",
    r"(?m:\|(?:(?<=^ {0,3}\|)(?= )|(?<=\s\|)(?=\r?$)|(?<=(?:^ {0,3}| )\| [^\n]{0,500} \|)(?= )))",
    r"(?m:\|(?<!\\\|)(?<=^ {0,3}(?:\|[^\n]{0,500})?\|)(?=(?:[^\n]{0,500}\|)? *\r?$))",
    r"(?m:^\[\^[\w-]+\]:|\\(?=\r?$))",  # a footnote's label, and a hard break
    r"\|(?<= \|)(?= [^\n]{0,500} \|(?!\S)| \p{Lu})",
    r"(?<=\w )[>›→](?= \p{Lu}\p{Ll})",  # a path through menus
    r"\\[nrt](?![a-z])|(?<=[.,:;!?]|\\n)\\n",  # as a program's strings have them
    rf"(?m:^(?:{CUE_TIMES}.*|(?:&gt;)++(?= )))",  # or a new speaker
    r"(?m:^[ \t]*+(?:o|\(?(?:[A-Za-z]|[ivx]{2,5}|[IVX]{2,5})[.)])(?=\t))",  # Word's list markers
]
_LETTER = r"[[\p{L}\p{Nd}]--[\p{Latin}\p{Common}]]"
_BETWEEN = r"(?:(?!\n)[\s\p{M}\p{P}\p{Lm}\u200C\u200D]){0,3}+"
OTHER_SCRIPT = rf"{_LETTER}(?:{_BETWEEN}{_LETTER})*[\p{{M}}\p{{Lm}}。！？]*"

# Most lines have none of these, and are spared the search.
HINT = (
    r"[^\w\s.,;:!?'\"’‘“”()$–—-]|[^\0-\x7f‘’“”–—]|_|\d[-\d ]\d{2}[-\d .]|\d-\d+-\d|\d\.\d+\.\d"
    r"|\.[a-z]{2}|\$[A-Za-z]|[A-Za-z]-?\d|--[a-z]|\(\)|[:;]-?[()DP]"
    r"|\d[A-Z]|:\d\d[:.,]\d|:[a-z-]|\t"
)
