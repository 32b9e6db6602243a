"""How text is compared: keys, tokens, and the matching of phrases.

keys.py      which differences between two texts are ignored: a text's identity and its match key
tokens.py    a batch of texts as arrays of hashed tokens, and the key of an entry
offsets.py   from a span of tokens back to the characters that were typed
spans.py     the runs of tokens that have wanted keys, and the rules for overlaps
matcher.py   the one matcher, which finds the phrases of lists in texts
"""
