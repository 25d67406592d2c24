"""What matching knows about particular languages. It is all grammar, and none of it is about an idiom."""

SLOTS = {
    "en": """someone somebody something someone's somebody's something's one's oneself sb sth sb's sth's smb smth
        somewhere""",
    "sl": "kdo koga komu kom kaj česa čemu čem čim čigav nekdo nekoga nekomu nekaj",
    "hbs": "tko koga komu kome što čega čemu čime netko nekoga nekome nešto čiji",
    "de": "jemand jemanden jemandem jemandes jmd jmdn jmdm jmds jdn jdm jds etwas etw",
    "it": "qualcuno qualcosa qlcu qlco qcn qcs",
    "es": "alguien algo",
    "fr": "quelqu'un qqn qqch qch",
    "pl": "ktoś kogoś komuś kimś coś czegoś czemuś czymś czyjś",
}
"""The words with which dictionaries mark an open place."""

FUSED = {
    "de": {
        "an": "am ans", "auf": "aufs", "bei": "beim", "durch": "durchs", "für": "fürs", "hinter": "hinterm hinters",
        "in": "im ins", "über": "überm übers übern", "um": "ums", "unter": "unterm unters untern", "von": "vom",
        "vor": "vorm vors", "zu": "zum zur",
    },
    "it": {
        "a": "ad al allo alla ai agli alle", "da": "dal dallo dalla dai dagli dalle",
        "di": "del dello della dei degli delle", "in": "nel nello nella nei negli nelle",
        "su": "sul sullo sulla sui sugli sulle",
    },
    "es": {"a": "al", "de": "del"},
    "fr": {"à": "au aux", "de": "du des"},
    "pt": {"a": "ao aos à às", "de": "do da dos das", "em": "no na nos nas", "por": "pelo pela pelos pelas"},
}  # fmt: skip
"""Prepositions, and their forms with an article fused on."""

PARTICLES = {
    "de": """ab an auf aus bei durch ein fest fort frei heim her herab heran heraus herein herum herunter hervor hin
        hinaus hinein hoch los mit nach nieder raus rein über um unter vor voran vorbei weg weiter zu zurück
        zusammen""",
    "nl": "aan achter af bij door in los mee na neer om onder op over terug toe uit vast voor weg",
}
"""Prefixes that part from their verb and stand after it."""

RELATED = {
    "de": [
        (r"(.{3,}(?:[td]|en))e[mnrs]?", r"\1"),  # a participle with an adjective's ending
        (r"(.{3,}n)d(?:e[mnrs]?)?", r"\1"),  # a present participle
        (r"ge(.{3,}en)(?:e[mnrs]?)?", r"\1"),  # a strong participle that looks like an infinitive
        (r"(.{4,})en", r"\1"),  # a past plural that looks like an adjective
        (r"(.{3,}[^e])", r"\1en"),  # a past singular that looks like a noun
        (r"(.+)ä(.+?)s?t", r"\1a\2en"),  # a present form with umlaut
    ],
    "en": [(r"(.+[^e])(?:ing|ed)", r"\1s"), (r"(.+[^e])(?:ing|ed)", r"\1es"), (r"(.+)(.)\2(?:ing|ed)", r"\1\2s")],
}
"""simplemma gives one lemma for a form that has several. Each rule turns a lower-case word into another form of the
same verb, whose lemma counts as well."""

HOMOGRAPHS = {
    "en": """bit:bite bore:bear born:bear bound:bind broke:break broken:break drunk:drink fell:fall felt:feel
        found:find ground:grind lay:lie left:leave lit:light lost:lose rose:rise saw:see shot:shoot spat:spit
        spoke:speak stole:steal stuck:stick thought:think won:win wound:wind""",
}
"""Irregular verb forms that are words in their own right."""

ARTICLES = {
    "en": "a an the",
    "de": "der die das den dem des ein eine einen einem einer eines",
    "it": "il lo la i gli le l un uno una",
    "es": "el la los las un una",
    "fr": "le la les l un une",
    "pt": "o os um uma",
    "nl": "de het een",
}
POSSESSIVES = {
    "en": ("one's", "my your his her its our their"),
    "de": ("jemandes", "mein meine meinen meinem meiner sein seine seinen seinem seiner ihre ihren ihrem ihrer"),
}
"""The slot that stands for them in a dictionary form, and the words. Like articles, they tell no two idioms apart."""

VERBS = {
    "en": r"(?!feet|teeth|men|best|better|worse|worst|me |him|them)\S*[^s] .+|(?:has|is|was|goes|does) .+",
    "de": r"\S+ [a-zäöüß]{2,}(?:en|ln|rn)|\S+ (?:tun|sein)",
    "it": r"\S+ .+(?:are|ere|ire|rre|rsi)",
    "es": r"\S+ .+(?:ar|er|ir)",
    "pt": r"\S+ .+(?:ar|er|ir)",
    "fr": r"\S+ .+(?:er|ir|re)",
    "sl": r"\S+ .+(?:ti|či)",
    "hbs": r"\S+ .+(?:ti|ći)",
    "pl": r"\S+ .+ć",
}
"""How an inflected verb and its lemma look, with a space between them, for text that has no tags."""

VERB_LAST = ("de", "nl")
"""The languages whose dictionary forms end with the verb."""

PARTICIPLES = {"en": ("ing", "ed")}
"""simplemma often misses the verb behind the first ending, and finds it behind the second."""
