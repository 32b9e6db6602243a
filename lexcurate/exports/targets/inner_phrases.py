"""The hot words that lie inside longer ones.

sherpa-onnx starts its search for hot words afresh as soon as it has heard one. So with ORSA among them, ORSA VELIN is
never boosted past its first word.
"""

import polars as pl

from lexcurate.text.characters import SPACELESS_SCRIPTS


def find_inner_phrases(phrases: pl.Series, ends_mid_word: bool) -> pl.DataFrame:
    """Return the indices `inner` and `outer` wherever a phrase starts at a word of another and ends before that does.

    Unless a model's tokens are letters, so that a phrase `ends_mid_word`, it must also end with a word of the other.
    """
    words = (
        " " + phrases.str.replace_all(rf"[{SPACELESS_SCRIPTS}]", " $0 ").str.replace_all(" +", " ").str.strip_chars()
    )
    inner = (words if ends_mid_word else words + " ").to_frame("piece").with_row_index("inner")
    all_but_the_end = (words.str.head(-1) if ends_mid_word else words).to_frame("piece").with_row_index("outer")
    pieces = pl.col("piece").str.extract_many(inner["piece"].unique().implode(), overlapping=True)
    found = all_but_the_end.with_columns(pieces).explode("piece", empty_as_null=False)
    return found.join(inner, "piece").select("inner", "outer").unique()
