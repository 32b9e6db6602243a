"""How a name is said, for the recognisers that write only words.

forms.py          the steps from a name to its title and its spoken form
abbreviations.py  "Dr." and "Vol.", and the Roman numerals that are clearly numbers
signs.py          "&", "+", "%" and the signs of currencies
numbers.py        digits as words
"""
