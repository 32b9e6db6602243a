"""A list's entries as plain arrays on disk, in the order of their keys.

Whatever the ranking needs of an entry's text, its types and its clicks is worked out here, once. The logs have no part
in it, so a new log costs only some passes over numbers. The stores read their texts from here too. In reading order:

    reader.py        `PackedList`: the files, and how to read any entries from them
    entry_arrays.py  `EntryArrays`: what is scored of some entries
    writer.py        the stage that packs a list
"""
