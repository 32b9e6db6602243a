"""How text is compared: keys, tokens, the matching of phrases, and the other spellings of a name.

characters.py        what a token is, and which differences between letters are ignored
keys.py              a text's two normal forms: its identity and its match key
tokens.py            texts as arrays of hashed tokens, and the key of an entry
grammar.py           what is attached to a word, and is no part of the name in it
words.py             one word of running text, with the places where a match may start and end
batch.py             many texts, cut into tokens at once
spans.py             the runs of tokens that have wanted keys, and the rules for overlaps
sentence_search.py   the same search in one short text, in plain Python
matcher.py           the one matcher, which finds the phrases of lists in texts
offsets.py           from a span of tokens back to the characters that were typed
shapes.py            how a span is written, and what stands beside it
languages.py         what libraries know of a language
rewrites.py          the rules that turn one spelling of a name into another
derived.py           those rules, applied to a list's entries
rewritten_search.py  those rules, applied to the words of a log
class_tokens.py      the word that stands for a list in a class model or a grammar
spoken/              how a name is said, in words alone
"""
